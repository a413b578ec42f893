--!strict
-- A shopkeeper who knows her regulars. It builds its own NPC, and greets without a language model.

local ServerScriptService = game:GetService("ServerScriptService")

local Regulars = require(ServerScriptService.Regulars)

local DAY = 24 * 60 * 60

-- In your own game, give any model this tag and this attribute in the Properties window.
local goldie = Instance.new("Part")
goldie.Name = "Goldie"
goldie.Anchored = true
goldie.Size = Vector3.new(2, 5, 2)
goldie.Position = Vector3.new(0, 2.5, -35)
goldie.Color = Color3.fromRGB(239, 184, 56)
goldie:AddTag("RegularsNpc")
goldie:SetAttribute("NpcId", "goldie")
goldie:SetAttribute("Location", "Goldie's stall")
goldie.Parent = workspace

local prompt = Instance.new("ProximityPrompt")
prompt.ActionText = "Buy an apple"
prompt.Parent = goldie

Regulars.start({ url = "http://localhost:8080" })
Regulars.installChat()

local function greetingFor(arrival: Regulars.Arrival): string
	local name = arrival.player.DisplayName
	if arrival.firstMeeting then
		return `A new face! I'm Goldie. Have a look around, {name}.`
	elseif (arrival.awaySeconds or 0) > DAY then
		return `{name}! It's been a while.`
	end
	return `Welcome back, {name}. That makes {arrival.visits} visits.`
end

Regulars.arrived:Connect(function(arrival)
	if arrival.greet then
		Regulars.say(arrival.npcId, greetingFor(arrival), { to = arrival.player })
	end
end)

prompt.Triggered:Connect(function(player)
	Regulars.action(goldie, player, "bought an apple", { data = { item = "apple", price = 3 } })
	Regulars.say(goldie, "One apple. Enjoy it!", { to = player })
end)

-- This part needs a voice in her settings. Without one, she only listens.
Regulars.heard:Connect(function(line)
	Regulars.reply(line)
end)
