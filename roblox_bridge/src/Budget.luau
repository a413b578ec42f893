--!strict
-- Keeps the bridge to 120 requests in any minute, which leaves the game 380 of Roblox's 500.

local WINDOW_S = 60
local MOST_REQUESTS = 120
-- Calls stop here. The rest is enough for a batch every three seconds, so events always get through.
local MOST_FOR_CALLS = 100

local Budget = {}
Budget.__index = Budget

type Fields = { now: () -> number, times: { number } }
export type Budget = typeof(setmetatable({} :: Fields, Budget))

function Budget.new(now: () -> number): Budget
	local fields: Fields = { now = now, times = {} }
	return setmetatable(fields, Budget)
end

local function used(self: Budget): number
	local since = self.now() - WINDOW_S
	while self.times[1] and self.times[1] < since do
		table.remove(self.times, 1)
	end
	return #self.times
end

function Budget.spend(self: Budget)
	table.insert(self.times, self.now())
end

function Budget.allowsCall(self: Budget): boolean
	return used(self) < MOST_FOR_CALLS
end

-- How long after one batch the next may go. Batches spread out as the budget runs low.
function Budget.batchGap(self: Budget, hurried: boolean): number
	local count = used(self)
	if count >= MOST_REQUESTS then
		return math.huge
	elseif count >= MOST_FOR_CALLS then
		return 3
	elseif count >= 80 then
		return 2
	end
	return if hurried and count < 60 then 0 else 1
end

return Budget
