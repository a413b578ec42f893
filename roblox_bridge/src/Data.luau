--!strict
-- Turns whatever a game passes as an action's `data` into an object that JSONEncode keeps whole.

local Text = require(script.Parent.Text)

local DEEPEST = 16
local MOST_VALUES = 4000
-- A little under the service's 8 KiB, which it measures in its own encoding.
local MOST_BYTES = 8000

local Data = {}

local function isList(source: { [any]: any }): boolean
	local count = 0
	for key in source do
		count += 1
		if type(key) ~= "number" or source[count] == nil then
			return false
		end
	end
	return true
end

-- Gives nil if it is too large, too deep or cyclic.
function Data.plain(http: HttpService, data: { [any]: any }): { [string]: any }?
	local room = MOST_VALUES

	local function copy(value: any, depth: number): any
		room -= 1
		if type(value) == "boolean" or (type(value) == "number" and math.abs(value) < math.huge) then
			return value
		elseif type(value) ~= "table" then
			return Text.clip(tostring(value), MOST_BYTES)
		elseif depth > DEEPEST then
			room = -1
			return nil
		end
		-- JSONEncode drops the named keys of a mixed table, so only a true list stays one.
		local asList = depth > 1 and isList(value)
		local result: { [any]: any } = {}
		for key, item in value :: { [any]: any } do
			if room < 0 then
				break
			end
			result[if asList then key else Text.clip(tostring(key), Text.LONGEST_NAME)] = copy(item, depth + 1)
		end
		return result
	end

	local result = copy(data, 1)
	return if room >= 0 and #http:JSONEncode(result) <= MOST_BYTES then result else nil
end

return Data
