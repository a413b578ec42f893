--!strict
-- Roblox's text filter. It retries by itself, so a failure is final.

local Log = require(script.Parent.Log)
local Text = require(script.Parent.Text)

local Filter = {}

-- The text as anyone may see it, or nil. It yields, and `author` must be on this server.
function Filter.forEveryone(log: Log.Log, text: string, author: Player): string?
	local ok, filtered = pcall(function()
		return log.runtime.textService:FilterStringAsync(text, author.UserId):GetNonChatStringForBroadcastAsync()
	end)
	if ok and not Text.isBlank(filtered) then
		return Text.clip(filtered, Text.LONGEST_LINE)
	end
	-- Roblox's error is left out, in case it quotes the text.
	log:sometimes("filter", "Roblox's text filter failed, so a line was left out.")
	return nil
end

return Filter
