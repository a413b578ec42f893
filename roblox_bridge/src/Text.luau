--!strict
-- Text that is safe to encode and to show.

local Log = require(script.Parent.Log)

local REPLACEMENT = utf8.char(0xFFFD)
local LONGEST_CHARACTER = 4
local ESCAPES = { ["<"] = "&lt;", [">"] = "&gt;", ["&"] = "&amp;", ['"'] = "&quot;", ["'"] = "&apos;" }
local UNESCAPES: { [string]: string } = {}
for character, escape in ESCAPES :: { [string]: string } do
	UNESCAPES[escape] = character
end

local Text = {}

-- The service's limits, in characters.
Text.LONGEST_LINE = 8000
Text.LONGEST_NAME = 128

local function repair(text: string): string
	local pieces, from = {}, 1
	while true do
		local _, broken = utf8.len(text, from)
		if broken == nil then
			table.insert(pieces, string.sub(text, from))
			return table.concat(pieces, REPLACEMENT)
		end
		table.insert(pieces, string.sub(text, from, broken - 1))
		from = broken + 1
	end
end

-- Valid UTF-8 of at most `limit` characters. JSONEncode throws on anything else, such as text cut inside an emoji.
function Text.clip(text: string, limit: number): string
	local whole = repair(string.sub(text, 1, limit * LONGEST_CHARACTER))
	local beyond = utf8.offset(whole, limit + 1)
	return if beyond then string.sub(whole, 1, beyond - 1) else whole
end

function Text.isBlank(text: string): boolean
	return string.find(text, "%S") == nil
end

-- An attribute as text, or nil if it is missing or blank. No call set it, so one that is too long cannot be refused.
function Text.attribute(log: Log.Log, instance: Instance, name: string, limit: number): string?
	local value = instance:GetAttribute(name)
	local text = if value == nil then "" else Text.clip(tostring(value), limit)
	if type(value) == "string" and (utf8.len(value) or 0) > limit then
		log:once("attributes", `An attribute {name} is cut to {limit} characters. Shorten it.`)
	end
	return if Text.isBlank(text) then nil else text
end

function Text.trim(text: string): string
	return string.match(text, "^%s*(.*%S)") or ""
end

-- Roblox's string.lower knows only ASCII. This also knows Latin-1 and Cyrillic, and gives a space for what is no letter.
local function lowerLetter(character: string): string
	local code = utf8.codepoint(character)
	if code < 0xC0 or (code >= 0x2000 and code < 0x3040) or code >= 0xFE00 then
		return " "
	end
	return if (code <= 0xDE) or (code >= 0x410 and code <= 0x42F) then utf8.char(code + 0x20) else character
end

-- The words in lower case, without punctuation, emoji and the filter's ####. The text must be valid UTF-8.
function Text.words(text: string): { string }
	local plain = string.gsub(string.lower(text), "[\194-\244][\128-\191]+", lowerLetter)
	local words = {}
	for word in string.gmatch(plain, "[%w\128-\255]+") do
		table.insert(words, word)
	end
	return words
end

function Text.withoutRepeats(word: string): string
	local previous = ""
	return (
		string.gsub(word, utf8.charpattern, function(character: string)
			local isRepeat = character == previous
			previous = character
			return if isRepeat then "" else character
		end)
	)
end

-- Chat bubbles render rich text, so a reply could otherwise bring its own markup.
function Text.escape(text: string): string
	return (string.gsub(text, "[<>&\"']", ESCAPES))
end

function Text.unescape(text: string): string
	return (string.gsub(text, "&%l+;", UNESCAPES))
end

return Text
