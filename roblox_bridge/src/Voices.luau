--!strict
-- Gets an NPC's answer: from its voice on the service or, if it has none, from Roblox's TextGenerator.

local Calls = require(script.Parent.Calls)
local Log = require(script.Parent.Log)
local Text = require(script.Parent.Text)
local Transport = require(script.Parent.Transport)

-- After this long the service is asked again, in case the NPC has been given a voice.
local VOICELESS_S = 60
local LONGEST_DETAIL = 200

export type Prompt = { system: string, message: string, schema: string?, max_tokens: number }

local Voices = {}
Voices.__index = Voices

type Fields = { log: Log.Log, calls: Calls.Calls, usesTextGenerator: boolean, voicelessUntil: { [string]: number } }
export type Voices = typeof(setmetatable({} :: Fields, Voices))

function Voices.new(log: Log.Log, calls: Calls.Calls, usesTextGenerator: boolean): Voices
	local fields: Fields = { log = log, calls = calls, usesTextGenerator = usesTextGenerator, voicelessUntil = {} }
	return setmetatable(fields, Voices)
end

-- It yields, and gives the text or Roblox's error.
-- No ContextToken is passed on: it would carry one group's talk to the next, and could not be erased.
function Voices.generate(self: Voices, prompt: Prompt): (string?, string?)
	local runtime, generator = self.log.runtime, nil
	local ok, result = pcall(function()
		-- One for each answer, because the system prompt is a property and answers overlap.
		generator = runtime.create("TextGenerator")
		generator.SystemPrompt, generator.Seed = prompt.system, math.floor(runtime.random() * 2 ^ 30)
		generator.Parent = runtime.serverStorage
		local request = { UserPrompt = prompt.message, MaxTokens = prompt.max_tokens, JsonSchema = prompt.schema }
		return Text.clip(generator:GenerateTextAsync(request).GeneratedText, Text.LONGEST_LINE)
	end)
	if generator then
		generator:Destroy()
	end
	if ok then
		return result, nil
	end
	return nil, Text.clip(tostring(result), LONGEST_DETAIL)
end

local function askTextGenerator(self: Voices, npcId: string, body: { [string]: any }): (Transport.Answer?, string?)
	local asked, reason = self.calls:ask(npcId, "prompt", body)
	if asked == nil or asked.prompt == nil then
		return asked, reason
	end
	local text = self:generate(asked.prompt)
	if text == nil then
		-- Roblox's error is left out, in case it quotes the prompt.
		self.log:sometimes("generator", "Roblox's TextGenerator failed or is over its limit. Try Regulars.check().")
		return nil, "generator_failed"
	end
	return self.calls:ask(npcId, "answer", { ticket = asked.prompt.ticket, text = text, actions = body.actions })
end

-- It yields, and gives the service's answer to `reply`, or a reason.
function Voices.ask(self: Voices, npcId: string, body: { [string]: any }): (Transport.Answer?, string?)
	local now = self.log.runtime.now
	if now() >= (self.voicelessUntil[npcId] or 0) then
		local answer, reason = self.calls:ask(npcId, "reply", body)
		if not (self.usesTextGenerator and answer and answer.skipped == "no_voice") then
			return answer, reason
		end
		self.voicelessUntil[npcId] = now() + VOICELESS_S
	end
	return askTextGenerator(self, npcId, body)
end

return Voices
