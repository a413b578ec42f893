--!strict
-- An innkeeper with no language model, who knows who comes with whom, what they did together and what is said of them.
-- Test with Server & Clients and three players. Slay the troll together, steal the goose, stop, and come back with two.

local Players = game:GetService("Players")
local RunService = game:GetService("RunService")
local ServerScriptService = game:GetService("ServerScriptService")

local Regulars = require(ServerScriptService.Regulars)

local HOUR, DAY = 60 * 60, 24 * 60 * 60
local READING_S = 2.5
local FIGHTING_REACH = 15
local COUNTS = { [2] = "two", [3] = "three", [4] = "four", [5] = "five" }
local AT_THE_PEN, AT_THE_BAR = Vector3.new(70, 2.5, 0), Vector3.new(8, 2.5, -45)

local function newPart(name: string, size: Vector3, position: Vector3, color: Color3): Part
	local part = Instance.new("Part")
	part.Name, part.Size, part.Position, part.Color, part.Anchored = name, size, position, color, true
	part.Parent = workspace
	return part
end

-- In your own game, give any model this tag and these attributes in the Properties window.
local function newNpc(name: string, position: Vector3, color: Color3): Part
	local npc = newPart(name, Vector3.new(2, 5, 2), position, color)
	npc:AddTag("RegularsNpc")
	npc:SetAttribute("NpcId", string.lower(name))
	npc:SetAttribute("NpcName", name)
	return npc
end

local function onPrompt(part: Part, action: string, handler: (Player) -> ())
	local prompt = Instance.new("ProximityPrompt")
	prompt.ActionText = action
	prompt.Triggered:Connect(handler)
	prompt.Parent = part
end

local hilda = newNpc("Hilda", Vector3.new(0, 2.5, -45), Color3.fromRGB(196, 72, 60))
local brom = newNpc("Brom", AT_THE_PEN, Color3.fromRGB(70, 110, 190))
local troll = newPart("Troll", Vector3.new(5, 8, 5), Vector3.new(-14, 4, -45), Color3.fromRGB(90, 130, 70))
local goose = newPart("Goose", Vector3.new(2, 2, 3), Vector3.new(70, 1, 12), Color3.fromRGB(245, 245, 245))

Regulars.start({ url = "http://localhost:8080" })
Regulars.installChat()
if RunService:IsStudio() then
	task.spawn(Regulars.check)
end

-- Every word here is this script's own, or a display name, so none needs the filter.
local function say(npc: Part, text: string)
	Regulars.say(npc, text, { fixed = true })
end

-- "Mira", "Mira and Otto", or "Mira, Otto and Wren".
local function listed(names: { string }): string
	return if #names == 1 then names[1] else `{table.concat(names, ", ", 1, #names - 1)} and {names[#names]}`
end

local function timeSince(at: number): number
	return workspace:GetServerTimeNow() - at
end

-- Each remark is given the arrivals of those who came in together, the oldest regular first.
type Party = { Regulars.Arrival }

local function isIn(party: Party, id: string): boolean
	for _, guest in party do
		if guest.player.UserId == tonumber(id) then
			return true
		end
	end
	return false
end

-- She never lets on that one of them has come with someone else, so she names only the friends of them all.
local function isKnownToAll(party: Party, id: string): boolean
	for _, guest in party do
		local isKnown = guest.firstMeeting
		for _, friend in guest.company.companions do
			isKnown = isKnown or friend.id == id
		end
		if not isKnown then
			return false
		end
	end
	return true
end

local function welcome(party: Party): string
	local known, new = {}, {}
	for _, guest in party do
		table.insert(if guest.firstMeeting then new else known, guest.player.DisplayName)
	end
	local days = (party[1].awaySeconds or 0) // DAY
	if #known == 0 then
		return `Welcome to the Wet Goose, {listed(new)}! Mind the troll.`
	elseif #new > 0 then
		return `{listed(known)}! And you've brought someone new. Welcome, {listed(new)}.`
	elseif #party > 1 then
		return `{listed(known)}! Your table is free.`
	elseif days >= 7 then
		return `{known[1]}! It's been {days} days. I'd begun to worry.`
	end
	return if party[1].visits >= 4 then `{known[1]}! The usual?` else `Welcome back, {known[1]}.`
end

local function whoIsMissing(party: Party): string?
	local missing, nearby = {}, {}
	for _, friend in party[1].company.companions do
		if
			not (friend.here or isIn(party, friend.id))
			and isKnownToAll(party, friend.id)
			and #missing + #nearby < 3
		then
			table.insert(if friend.player then nearby else missing, friend.name)
		end
	end
	table.sort(missing)
	if #missing > 0 then
		return `Where {if #missing == 1 then "is" else "are"} {listed(missing)} today?`
	end
	return if #nearby > 0 then `Shall I keep a seat for {listed(nearby)}?` else nil
end

-- She brings up only what has happened since the start of their last visit, so that she does not repeat herself.
local function isFresh(guest: Regulars.Arrival, at: number): boolean
	return timeSince(at) < (guest.awaySeconds or math.huge) + HOUR
end

local function lastDeed(party: Party): string?
	local guest = party[1]
	local deed = guest.company.deeds[1]
	if deed == nil or not isFresh(guest, deed.at) then
		return nil
	end
	local names, doers = { if #party == 1 then "you" else guest.player.DisplayName }, { guest.player.UserId }
	for _, doer in deed.with do
		table.insert(names, doer.name)
		table.insert(doers, tonumber(doer.id) or 0)
	end
	local areAllHere = #doers == #party
	for _, other in party do
		if not table.find(doers, other.player.UserId) then
			if not other.firstMeeting then
				return nil -- It would tell them of an outing that they missed.
			end
			areAllHere = false
		end
	end
	return if areAllHere
		then `You {COUNTS[#party] or "all"} {deed.text} last time. They still talk of it!`
		else `I haven't forgotten how {listed(names)} {deed.text}.`
end

local function gossip(party: Party): string?
	local rumour = (Regulars.rumours(hilda) or {})[1]
	if rumour == nil or rumour.from == nil or not isFresh(party[1], rumour.at) then
		return nil
	end
	local culprit = rumour.who[1]
	return if isIn(party, culprit.id)
		then `{rumour.from.name} says that you {rumour.text}, {culprit.name}. Surely not?`
		else `Have you heard? {rumour.from.name} says that {culprit.name} {rumour.text}.`
end

local function tab(party: Party): string?
	for _, guest in party do
		if guest.records.values.tab then
			return `{guest.player.DisplayName}, your tab stands at {guest.records.values.tab} gold.`
		end
	end
	return nil
end

local arrivals: { [Player]: Regulars.Arrival } = {}
Players.PlayerRemoving:Connect(function(player)
	arrivals[player] = nil
end)

Regulars.arrived:Connect(function(arrival)
	if arrival.npc ~= hilda then
		return
	end
	arrivals[arrival.player] = arrival
	-- Of friends who come in together, only one has `greet`.
	if not arrival.greet then
		return
	end
	-- The last of them may have only just stepped in, so their own arrival can take a moment more.
	task.wait(if #arrival.party > 0 then 1.5 else 0)
	local party: Party = { arrival }
	for _, friend in arrival.party do
		party[#party + 1] = arrivals[friend]
	end
	table.sort(party, function(first: Regulars.Arrival, second: Regulars.Arrival)
		return if first.visits == second.visits
			then first.player.DisplayName < second.player.DisplayName
			else first.visits > second.visits
	end)
	for _, remark in { welcome :: (Party) -> string?, whoIsMissing, lastDeed, gossip, tab } do
		local text = remark(party)
		if text then
			say(hilda, text)
			task.wait(READING_S)
		end
	end
end)

onPrompt(hilda, "Order stew, or pay your tab", function(player)
	local about = Regulars.about(hilda, player)
	if about and about.records.values.tab then
		Regulars.action(hilda, player, "paid their tab", { set = { tab = "" } })
		say(hilda, `All square, {player.DisplayName}.`)
	elseif about then
		Regulars.action(hilda, player, "had stew on credit", { add = { tab = 3 } })
		say(hilda, "One stew. I'll put it on your tab.")
	end
end)

onPrompt(troll, "Slay the troll", function(player)
	local fighters = {}
	for _, other in Players:GetPlayers() do
		if other.Character and other:DistanceFromCharacter(troll.Position) <= FIGHTING_REACH then
			table.insert(fighters, other)
		end
	end
	-- One deed of them all. It also makes them companions.
	Regulars.action(hilda, player, "slew the troll", { with = fighters, standing = 20 })
	say(hilda, "Well fought!")
	troll.Parent = nil
	task.wait(60)
	troll.Parent = workspace
end)

onPrompt(goose, "Steal the goose", function(player)
	-- Only Brom sees it. Hilda hears of it when he comes in, because NPCs who meet swap their rumours.
	Regulars.action(brom, player, "stole the goose", { rumour = true, standing = -20 })
	say(brom, "My goose! Wait until Hilda hears of this.")
	goose.Parent = nil
	task.wait(READING_S)
	brom.Position = AT_THE_BAR
	task.wait(20)
	brom.Position, goose.Parent = AT_THE_PEN, workspace
end)
