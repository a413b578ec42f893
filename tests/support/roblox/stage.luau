-- What a test does to the game. These are the globals of a test's Luau, beside the engine's.

local engine = host.load("engine")
local http = host.load("http")
local instances = host.load("instances")
local json = host.load("json")
local scheduler = host.load("scheduler")

local new, game, workspace = instances.new, engine.globals.game, engine.globals.workspace
local players = game:GetService("Players")

local stage = setmetatable({ engine = engine, http = http, new = new }, { __index = engine.globals })
local messages, membersOf = 0, {}

function stage.boot(settings)
	math.randomseed(settings.seed)
	scheduler.now, game.JobId, http.isStudio = settings.now, settings.jobId, settings.jobId == ""
	http.secrets.REGULARS_GAME_KEY = settings.key
	local function insert(scripts, parent)
		for _, each in scripts do
			insert(each.children, new(each.class, { Name = each.name, Source = each.source }, parent))
		end
	end
	insert(settings.scripts, game.ServerScriptService)
	stage.Regulars = stage.require(game.ServerScriptService.Regulars)
	scheduler.task.spawn(function()
		scheduler.task.wait()
		stage.general = stage.channel("RBXGeneral", new("Folder", { Name = "TextChannels" }, game.TextChatService))
	end)
end

-- Without a list of `members`, every player is in it.
function stage.channel(name, parent, members)
	local channel = new("TextChannel", { Name = name }, parent or game.TextChatService)
	membersOf[channel] = members
	return channel
end

local function sourceOf(player, channel)
	return channel:FindFirstChild(player.Name)
		or new("TextSource", { Name = player.Name, UserId = player.UserId }, channel)
end

local function character(name, x, z)
	local position = vector.create(x, 0, z or 0)
	local model = new("Model", { Name = name, WorldPivot = instances.frame(position) }, workspace)
	model.PrimaryPart = new("Part", { Name = "HumanoidRootPart", Position = position }, model)
	new("Humanoid", { RootPart = model.PrimaryPart }, model)
	new("Part", { Name = "Head", Position = position }, model)
	return model
end

local function decorate(instance, tag, attributes)
	instance:AddTag(tag)
	for name, value in attributes or {} do
		instance:SetAttribute(name, value)
	end
	return instance
end

function stage.npc(id, x, z, attributes)
	local model = decorate(character(tostring(id), x or 0, z), "RegularsNpc", attributes)
	model:SetAttribute("NpcId", id)
	return model
end

function stage.zone(name, x, width, depth, attributes, yaw)
	local position, size = vector.create(x, 0, 0), vector.create(width, 20, depth)
	local part = new("Part", { Name = name, Position = position, yaw = yaw, Size = size }, workspace)
	return decorate(part, "RegularsZone", attributes)
end

function stage.respawn(player, x, z)
	if player.Character then
		player.Character:Destroy()
	end
	player.Character = character(player.Name, x, z)
end

function stage.join(userId, name, x, z)
	local values =
		{ UserId = userId, Name = `user{userId}`, DisplayName = name, PartyId = "", Character = instances.NIL }
	local player = new("Player", values, players)
	new("PlayerGui", nil, player)
	players.PlayerAdded.fire(player)
	stage.respawn(player, x, z)
	return player
end

-- Moves the parts, as walking does.
function stage.move(who, x, z, y)
	local model = if who:IsA("Player") then who.Character else who
	for _, part in if model:IsA("BasePart") then { model } else model:GetChildren() do
		if part:IsA("BasePart") then
			part.Position = vector.create(x, y or 0, z or 0)
		end
	end
end

-- The player is still listed for `linger` seconds after PlayerRemoving.
function stage.quit(player, linger)
	players.PlayerRemoving.fire(player)
	if linger then
		scheduler.task.wait(linger)
	end
	player.Character:Destroy()
	player:Destroy()
end

-- Calls the channel's callback once for each recipient, and gives the number that it delivered to.
function stage.chat(player, text, channel)
	channel = channel or stage.general
	messages += 1
	local values = {
		MessageId = if engine.setsMessageId then `0-{messages}` else "",
		Text = text,
		TextChannel = if engine.setsTextChannel then channel else instances.NIL,
		TextSource = sourceOf(player, channel),
	}
	local recipients = {}
	for index, member in membersOf[channel] or players:GetPlayers() do
		recipients[index] = sourceOf(member, channel)
	end
	local callback, delivered = instances.callbackOf(channel), 0
	for _, recipient in recipients do
		local thread = coroutine.create(callback or function()
			return true
		end)
		local message = new("TextChatMessage", values)
		local ok, delivers = coroutine.resume(thread, message, recipient)
		assert(ok, delivers)
		assert(coroutine.status(thread) == "dead", "ShouldDeliverCallback must not yield")
		delivered += if delivers then 1 else 0
	end
	return delivered
end

-- Runs the BindToClose functions side by side for up to 30 seconds, and gives the time that they took.
function stage.close()
	local startedAt, running = scheduler.now, #engine.closers
	for _, closer in engine.closers do
		scheduler.task.spawn(function()
			closer()
			running -= 1
		end)
	end
	while running > 0 and scheduler.now - startedAt < 30 do
		scheduler.task.wait()
	end
	return scheduler.now - startedAt
end

-- Runs a test's Luau to its end, with the rest of the game running whenever it yields.
function stage.perform(source)
	local results, work = nil, host.compile(source, "test", stage)
	scheduler.task.spawn(function()
		results = table.pack(work())
	end)
	local function isDone()
		return results ~= nil or #scheduler.errors > 0
	end
	if not isDone() then
		scheduler.advance(24 * 60 * 60, isDone)
	end
	local encoded = {}
	for index = 1, if results then results.n else 0 do
		encoded[index] = json.encode(results[index])
	end
	local errors = json.encode(scheduler.errors)
	table.clear(scheduler.errors)
	return errors, `[{table.concat(encoded, ",")}]`
end

return stage
