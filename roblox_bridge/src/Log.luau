--!strict
-- Warnings for the developer that do not flood the output. They never hold chat or the key.

local Runtime = require(script.Parent.Runtime)

local REPEAT_S = 60
local MOST_ON_A_TOPIC = 10

local Log = {}
Log.__index = Log

type Fields = { runtime: Runtime.Runtime, said: { [string]: { string } }, quietUntil: { [string]: number } }
export type Log = typeof(setmetatable({} :: Fields, Log))

function Log.new(runtime: Runtime.Runtime): Log
	local fields: Fields = { runtime = runtime, said = {}, quietUntil = {} }
	return setmetatable(fields, Log)
end

-- For a mistake that stays until the developer fixes it.
function Log.once(self: Log, topic: string, message: string)
	local said = self.said[topic] or {}
	if #said < MOST_ON_A_TOPIC and not table.find(said, message) then
		table.insert(said, message)
		self.said[topic] = said
		self.runtime.warn(message)
	end
end

-- For trouble that comes and goes: at most one warning a minute on each topic.
function Log.sometimes(self: Log, topic: string, message: string)
	local now = self.runtime.now()
	if now >= (self.quietUntil[topic] or 0) then
		self.quietUntil[topic] = now + REPEAT_S
		self.runtime.warn(message)
	end
end

-- Runs `work`, and turns an error into a warning. Gives what pcall gives.
function Log.protect(self: Log, name: string, work: (...any) -> ...any, ...: any): (boolean, any, any)
	local ok, first, second = pcall(work, ...)
	if not ok then
		self:once(name, `{name} failed: {first}`)
	end
	return ok, first, second
end

return Log
