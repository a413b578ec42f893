--!strict
-- Decides who is in each NPC's group, from positions and the time alone.

local Grid = require(script.Parent.Grid)
local World = require(script.Parent.World)

export type Rules = { enterRadius: number, leaveRadius: number, dwell: number }
export type Change = { npcId: string, joined: { World.Body }, left: { World.Body } }

-- `approaching` holds, for those inside the enter radius who are not members yet, since when they have been.
type Circle = { members: World.Bodies, approaching: { [string]: number } }

local Proximity = {}
Proximity.__index = Proximity

type Fields = { rules: Rules, circles: { [string]: Circle } }
export type Proximity = typeof(setmetatable({} :: Fields, Proximity))

function Proximity.new(rules: Rules): Proximity
	local fields: Fields = { rules = rules, circles = {} }
	return setmetatable(fields, Proximity)
end

local function release(self: Proximity, circle: Circle, npc: World.Body?, bodies: World.Bodies): { World.Body }
	local left, reach = {}, self.rules.leaveRadius ^ 2
	for id, member in circle.members do
		local body = bodies[id]
		if npc and body and World.squaredDistance(npc.position, body.position) <= reach then
			circle.members[id] = body
		else
			circle.members[id] = nil
			table.insert(left, member)
		end
	end
	return left
end

local function admit(
	self: Proximity,
	circle: Circle,
	npc: World.Body,
	near: { World.Body },
	now: number,
	eager: string?
)
	local joined, approaching = {}, {}
	for _, body in near do
		if body ~= npc and not circle.members[body.id] then
			local since = circle.approaching[body.id] or now
			if body.id == eager or now - since >= self.rules.dwell then
				circle.members[body.id] = body
				table.insert(joined, body)
			else
				approaching[body.id] = since
			end
		end
	end
	circle.approaching = approaching
	return joined
end

-- Gives the groups that changed. `eager` names one who need not wait out the dwell, because they just spoke.
function Proximity.update(self: Proximity, bodies: World.Bodies, now: number, eager: string?): { Change }
	local changes: { Change } = {}
	local grid = Grid.new(bodies, self.rules.enterRadius)
	local before, circles = self.circles, {}
	for _, npc in bodies do
		local npcId = npc.npcId
		if npcId then
			local circle: Circle = before[npcId] or { members = {}, approaching = {} }
			local left = release(self, circle, npc, bodies)
			local joined = admit(self, circle, npc, Grid.near(grid, npc.position), now, eager)
			if #joined + #left > 0 then
				table.insert(changes, { npcId = npcId, joined = joined, left = left })
			end
			circles[npcId] = circle
		end
	end
	for npcId, circle in before do
		if circles[npcId] == nil and next(circle.members) then
			local change: Change = { npcId = npcId, joined = {}, left = release(self, circle, nil, bodies) }
			table.insert(changes, change)
		end
	end
	self.circles = circles
	return changes
end

function Proximity.members(self: Proximity, npcId: string): World.Bodies
	local circle = self.circles[npcId]
	return if circle then circle.members else {}
end

-- The NPCs whose group holds this participant.
function Proximity.around(self: Proximity, id: string): { string }
	local npcIds = {}
	for npcId, circle in self.circles do
		if circle.members[id] then
			table.insert(npcIds, npcId)
		end
	end
	return npcIds
end

-- Takes a participant out of every group at once, and gives the NPCs that they left.
function Proximity.remove(self: Proximity, id: string): { string }
	local npcIds = self:around(id)
	for _, circle in self.circles do
		circle.members[id], circle.approaching[id] = nil, nil
	end
	return npcIds
end

return Proximity
