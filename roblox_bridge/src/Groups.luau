--!strict
-- Tells the service who joins and leaves each group, and queues each line after the changes that came before it.

local Proximity = require(script.Parent.Proximity)
local Queue = require(script.Parent.Queue)
local Status = require(script.Parent.Status)
local World = require(script.Parent.World)

local FRAME_S = 1 / 60

-- What the service has been told of one group. `roster` is replaced, never changed, so lines can share it.
type Report = { roster: { World.Who }, status: Status.Values, lastRepair: Queue.Entry?, identity: Queue.Event? }

local Groups = {}
Groups.__index = Groups

type Fields = {
	world: World.World,
	proximity: Proximity.Proximity,
	status: Status.Status,
	queue: Queue.Queue,
	reports: { [string]: Report },
	scannedAt: number,
}
export type Groups = typeof(setmetatable({} :: Fields, Groups))

function Groups.new(world: World.World, queue: Queue.Queue, rules: Proximity.Rules): Groups
	local fields: Fields = {
		world = world,
		proximity = Proximity.new(rules),
		status = Status.new(world.log),
		queue = queue,
		reports = {},
		scannedAt = 0,
	}
	return setmetatable(fields, Groups)
end

local function reportOf(self: Groups, npcId: string): Report
	self.reports[npcId] = self.reports[npcId] or { roster = {}, status = Status.BLANK }
	return self.reports[npcId]
end

local function updateRoster(self: Groups, npcId: string): { World.Who }
	local roster, report = {}, reportOf(self, npcId)
	for id, body in self.proximity:members(npcId) do
		table.insert(roster, self.world:describe(id, body.instance))
	end
	report.roster, report.lastRepair = roster, nil
	return roster
end

-- Tells the service the NPC's name, template and owner: before its first event, and whenever they change.
local function reportIdentity(self: Groups, npcId: string, model: Instance)
	local report, identity = reportOf(self, npcId), self.world.cast:identityOf(model)
	local told: Queue.Event = report.identity or {}
	for field, value in identity :: { [string]: any } do
		if told[field] ~= value then
			local event: Queue.Event = table.clone(identity)
			event.type, event.npc_id = "npc", npcId
			report.identity = self.queue:push(event).event
			return
		end
	end
end

-- Tells the service what has changed about the NPC. With `again`, it also repeats a status that it may no longer have.
function Groups.reportStatus(self: Groups, npcId: string, again: boolean?)
	local npc = self.world:npc(npcId)
	if npc then
		reportIdentity(self, npcId, npc.instance)
		local report, status = reportOf(self, npcId), self.status:of(npc)
		local isBlankSoFar = report.status == Status.BLANK
		if not Status.same(status, report.status) or (again and not isBlankSoFar) then
			report.status = status
			self.queue:push({ type = "status", npc_id = npcId, status = status })
		end
	end
end

-- The status of an NPC that is alone waits until somebody comes, so an empty map makes no requests.
function Groups.reportStatuses(self: Groups)
	for npcId, report in self.reports do
		if #report.roster > 0 then
			self:reportStatus(npcId)
		end
	end
end

local function reportChange(self: Groups, change: Proximity.Change)
	local npcId, joined, left = change.npcId, change.joined[1], change.left[1]
	if #reportOf(self, npcId).roster == 0 then
		self:reportStatus(npcId, true)
	end
	local roster = updateRoster(self, npcId)
	if #change.joined + #change.left > 1 then
		self.queue:push({ type = "roster", npc_id = npcId, members = roster })
	elseif joined then
		self.queue:push({ type = "enter", npc_id = npcId, who = self.world:describe(joined.id, joined.instance) })
	else
		self.queue:push({ type = "leave", npc_id = npcId, who = { id = left.id } })
	end
end

-- `eager` is a participant who joins without the dwell.
function Groups.scan(self: Groups, eager: string?)
	self.scannedAt = self.world.runtime.now()
	for _, change in self.proximity:update(self.world:look(), self.scannedAt, eager) do
		reportChange(self, change)
	end
end

function Groups.has(self: Groups, npcId: string, id: string): boolean
	return self.proximity:members(npcId)[id] ~= nil
end

local function isStale(self: Groups, npcId: string, actor: string?): boolean
	local world, rules = self.world, self.proximity.rules
	if world:npc(npcId) and not world:areNear(npcId, self.proximity:members(npcId), rules.leaveRadius) then
		return true
	elseif world:npc(npcId) == nil or (actor and world.bodies[actor] == nil) then
		-- They may have just spawned. They may also be dead, so scan at most once a frame.
		return world.runtime.now() - self.scannedAt > FRAME_S
	elseif actor == nil or actor == World.npcParticipant(npcId) or self:has(npcId, actor) then
		return false
	end
	return world:areNear(npcId, { [actor] = world.bodies[actor] }, rules.enterRadius)
end

-- Brings one group up to this moment. A game may record hundreds of actions in a frame, so it scans only if it must.
function Groups.refresh(self: Groups, npcId: string, actor: string?)
	if isStale(self, npcId, actor) then
		self:scan(actor)
	end
	if self.world.runtime.isStudio and self.world:npc(npcId) == nil then
		self.world.log:once("absent", `No living NPC here has the NpcId "{npcId}". Check its spelling and its tag.`)
	end
end

-- An answer depends on who is there, so the service must first hear of whoever has just come or gone.
function Groups.catchUp(self: Groups, npcId: string, speaker: string?)
	self:refresh(npcId, speaker)
	self:reportStatus(npcId)
end

function Groups.quit(self: Groups, player: Player)
	local id = World.playerId(player)
	if self.world.leaving[player] then
		return
	end
	self.world:dismiss(player)
	for _, npcId in self.proximity:remove(id) do
		updateRoster(self, npcId)
	end
	self.queue:push({ type = "quit", who = { id = id } })
end

function Groups.roster(self: Groups, npcId: string): { World.Who }
	local report = self.reports[npcId]
	return if report then report.roster else {}
end

-- Queues a `chat` or an `action`, after the status in which it happened.
function Groups.record(self: Groups, line: Queue.Event): Queue.Entry
	local npcId = line.npc_id
	self:reportStatus(npcId)
	local entry = self.queue:push(line, self:roster(npcId))
	for _, who in { line.who, table.unpack(line.with or {}) } do
		if who.id ~= World.npcParticipant(npcId) and not self:has(npcId, who.id) then
			-- The service adds whoever acts to the group. One who acted from afar must not stay and overhear.
			updateRoster(self, npcId)
			self.queue:push({ type = "leave", npc_id = npcId, who = { id = who.id } })
		end
	end
	return entry
end

-- Sends each group's full roster. An empty group is left out once the service has heard that it is empty.
function Groups.repair(self: Groups, withStatuses: boolean)
	for npcId, report in self.reports do
		local last = report.lastRepair
		if #report.roster > 0 or not (last and last.state == "sent") then
			if withStatuses then
				report.identity = nil
				self:reportStatus(npcId, true)
			end
			report.lastRepair =
				self.queue:push({ type = "roster", npc_id = npcId, members = updateRoster(self, npcId) })
		elseif self.world:npc(npcId) == nil then
			self.reports[npcId] = nil
		end
	end
end

return Groups
