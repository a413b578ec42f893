--!strict
-- A shopkeeper who needs no language model. She greets by standing, remembers a debt, gives a quest and passes on news.

local RunService = game:GetService("RunService")
local ServerScriptService = game:GetService("ServerScriptService")

local Regulars = require(ServerScriptService.Regulars)

local DAY = 24 * 60 * 60
local PRICE = 3
local QUEST = "ledger"

local function newPart(name: string, size: Vector3, position: Vector3): Part
	local part = Instance.new("Part")
	part.Name, part.Size, part.Position, part.Anchored = name, size, position, true
	part.Parent = workspace
	return part
end

local function onPrompt(part: Part, action: string, key: Enum.KeyCode, row: number, handler: (Player) -> ())
	local prompt = Instance.new("ProximityPrompt")
	prompt.Name, prompt.ActionText, prompt.KeyboardKeyCode = action, action, key
	prompt.UIOffset = Vector2.new(0, -80 * row)
	prompt.Triggered:Connect(handler)
	prompt.Parent = part
end

-- In your own game, give any model this tag and this attribute in the Properties window.
local goldie = newPart("Goldie", Vector3.new(2, 5, 2), Vector3.new(0, 2.5, -35))
goldie.Color = Color3.fromRGB(239, 184, 56)
goldie:AddTag("RegularsNpc")
goldie:SetAttribute("NpcId", "goldie")
goldie:SetAttribute("Location", "Goldie's stall")

local ledger = newPart("Ledger", Vector3.new(2, 1, 3), Vector3.new(8, 0.5, -42))

-- No AI writes her lines, so they need no AI notice.
Regulars.start({ url = "http://localhost:8080", notice = false })
Regulars.installChat()
if RunService:IsStudio() then
	task.spawn(Regulars.check)
end

local function questState(records: Regulars.Records): string?
	for _, quest in records.quests do
		if quest.id == QUEST then
			return quest.state
		end
	end
	return nil
end

local function debtOf(records: Regulars.Records): number
	return tonumber(records.values.debt) or 0
end

local function welcome(arrival: Regulars.Arrival): string
	local name, standing = arrival.player.DisplayName, arrival.records.standing
	-- Records outlast a "forget me", so they come before `firstMeeting`.
	if standing.tier == "wary" or standing.tier == "hostile" then
		return `You again. I'm watching my till, {name}.`
	elseif standing.tier == "friendly" or standing.tier == "devoted" then
		return `{name}, my favourite customer!`
	elseif arrival.firstMeeting and questState(arrival.records) == nil then
		return `A new face! I'm Goldie. Have a look around, {name}.`
	elseif (arrival.awaySeconds or 0) > DAY then
		return `{name}! It's been a while.`
	end
	return `Welcome back, {name}.`
end

Regulars.arrived:Connect(function(arrival)
	if arrival.npc ~= goldie or not arrival.greet then
		return
	end
	local player, records = arrival.player, arrival.records
	local words = { welcome(arrival) }
	if debtOf(records) > 0 then
		table.insert(words, `You owe me {debtOf(records)} gold.`)
	end
	if questState(records) == nil then
		table.insert(words, "I've dropped my ledger somewhere. Will you look for it?")
		local quest = { id = QUEST, state = "open" :: "open", title = "Find Goldie's ledger" }
		Regulars.action(goldie, player, "was asked to find Goldie's ledger", { quest = quest })
	end
	Regulars.say(goldie, table.concat(words, " "), { to = player })

	local news = Regulars.latestNews(goldie)
	-- It would be no news to the player whom it names.
	if news and news[1] and not string.find(news[1].text, player.DisplayName, 1, true) then
		Regulars.say(goldie, `Have you heard? {news[1].text}`, { to = player })
	end
end)

onPrompt(goldie, "Buy an apple on credit", Enum.KeyCode.E, 0, function(player)
	Regulars.action(goldie, player, "bought an apple on credit", { add = { debt = PRICE }, standing = 2 })
	Regulars.say(goldie, "One apple. Pay me when you can!", { to = player })
end)

onPrompt(goldie, "Pay your debt", Enum.KeyCode.F, 1, function(player)
	Regulars.action(goldie, player, "settled up", { set = { debt = "" } })
	Regulars.say(goldie, "All square.", { to = player })
end)

onPrompt(goldie, "Rob the till", Enum.KeyCode.R, 2, function(player)
	Regulars.action(goldie, player, "robbed the till", { standing = -25 })
	Regulars.say(goldie, "Thief!", { to = player })
end)

-- `about` yields, so without this a quick second press would be rewarded too.
local isReturning: { [Player]: boolean } = {}

onPrompt(ledger, "Return the ledger", Enum.KeyCode.E, 0, function(player)
	if isReturning[player] then
		return
	end
	isReturning[player] = true
	local about = Regulars.about(goldie, player)
	if about and questState(about.records) == "open" then
		local reward = { quest = { id = QUEST, state = "done" :: "done" }, standing = 20 }
		Regulars.action(goldie, player, "returned Goldie's ledger", reward)
		Regulars.news(`{player.DisplayName} found the lost ledger.`, { about = { player }, seconds = DAY })
		Regulars.say(goldie, `My ledger! Thank you, {player.DisplayName}.`, { to = player })
	end
	isReturning[player] = nil
end)
