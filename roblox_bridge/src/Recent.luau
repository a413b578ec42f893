--!strict
-- A set that remembers its latest few hundred keys. It keeps two generations, so dropping the old ones costs nothing.

local GENERATION = 500

local Recent = {}
Recent.__index = Recent

type Fields = { newer: { [string]: number }, older: { [string]: number }, count: number, now: () -> number }
export type Recent = typeof(setmetatable({} :: Fields, Recent))

function Recent.new(now: () -> number): Recent
	local fields: Fields = { newer = {}, older = {}, count = 0, now = now }
	return setmetatable(fields, Recent)
end

-- Gives false if the key is there already. With `seconds`, a key counts only for that long.
function Recent.add(self: Recent, key: string, seconds: number?): boolean
	if self.now() < (self.newer[key] or self.older[key] or 0) then
		return false
	end
	if self.count >= GENERATION then
		self.older, self.newer, self.count = self.newer, {}, 0
	end
	self.newer[key] = self.now() + (seconds or math.huge)
	self.count += 1
	return true
end

return Recent
