-- HttpService's JSON, with its quirks.

local json = {}

local function quote(text)
	if not utf8.len(text) then
		error("Can't convert to JSON", 0)
	end
	return '"'
		.. string.gsub(text, '[%c"\\]', function(character)
			return string.format("\\u%04x", string.byte(character))
		end)
		.. '"'
end

local function encode(value, open)
	if type(value) == "string" then
		return quote(value)
	elseif type(value) == "number" then
		-- NaN and infinity come out as words that are not JSON.
		return string.format("%.17g", value)
	elseif type(value) == "boolean" then
		return tostring(value)
	elseif type(value) ~= "table" then
		return "null"
	elseif open[value] then
		error("tables cannot be cyclic", 0)
	end
	open[value] = true
	-- An empty table is a list, and a mixed one loses its named keys.
	local isList, parts = #value > 0 or next(value) == nil, {}
	if isList then
		for _, item in ipairs(value) do
			table.insert(parts, encode(item, open))
		end
	else
		for key, item in value do
			table.insert(parts, `{quote(tostring(key))}:{encode(item, open)}`)
		end
	end
	open[value] = nil
	return string.format(if isList then "[%s]" else "{%s}", table.concat(parts, ","))
end

function json.encode(value)
	return encode(value, {})
end

function json.decode(text)
	local ok, value = host.decode(text)
	if not ok then
		error("Can't parse JSON", 0)
	end
	return value
end

return json
