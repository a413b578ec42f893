-- Times the bridge's grid against checking all pairs. Python supplies `require` and `script`.

local Grid = require(script.Parent.Grid)
local Proximity = require(script.Parent.Proximity)

local RULES = { enterRadius = 20, leaveRadius = 26, dwell = 1 }
local ROUNDS = 15

local function scatter(count, width, crowded)
	local bodies, npcs = {}, {}
	for index = 1, count * 2 do
		local position = vector.create(math.random() * width, math.random() * 10, math.random() * width)
		if crowded and index > count then
			position = npcs[math.random(count // 10)].position
				+ vector.create(math.random(-25, 25), 0, math.random(-25, 25))
		end
		local body =
			{ id = tostring(index), position = position, npcId = if index <= count then tostring(index) else nil }
		bodies[body.id] = body
		if body.npcId then
			table.insert(npcs, body)
		end
	end
	return bodies, npcs
end

local function byGrid(bodies, npcs)
	local grid, found = Grid.new(bodies, RULES.enterRadius), 0
	for _, npc in npcs do
		found += #Grid.near(grid, npc.position)
	end
	return found
end

-- As fast as that way can be: a flat list of positions, no calls and no square root.
local function byAllPairs(bodies, npcs)
	local positions, found, reach = {}, 0, RULES.enterRadius ^ 2
	for _, body in bodies do
		table.insert(positions, body.position)
	end
	for _, npc in npcs do
		local centre = npc.position
		for _, position in positions do
			local offset = position - centre
			if offset.X * offset.X + offset.Y * offset.Y + offset.Z * offset.Z <= reach then
				found += 1
			end
		end
	end
	return found
end

local function medianSeconds(work, ...)
	local times = {}
	for round = 1, ROUNDS do
		local startedAt = os.clock()
		work(...)
		times[round] = os.clock() - startedAt
	end
	table.sort(times)
	return times[ROUNDS // 2 + 1]
end

return function(count, width, crowded)
	math.randomseed(1)
	local bodies, npcs = scatter(count, width, crowded)
	assert(byGrid(bodies, npcs) == byAllPairs(bodies, npcs), "the grid and all pairs disagree")
	local proximity = Proximity.new(RULES)
	proximity:update(bodies, 0)
	return medianSeconds(byAllPairs, bodies, npcs),
		medianSeconds(byGrid, bodies, npcs),
		medianSeconds(proximity.update, proximity, bodies, RULES.dwell)
end
