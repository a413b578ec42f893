-- The game server: its services, the globals that scripts see, and running those scripts.

local http = host.load("http")
local instances = host.load("instances")
local scheduler = host.load("scheduler")

local new, task = instances.new, scheduler.task

local engine = {
	warnings = {},
	prints = {},
	bubbles = {},
	closers = {},
	-- The filter hides "darn". Tests replace these to make it slow or broken.
	filterDelay = function(_)
		return 0.1
	end,
	filterFails = function(_)
		return false
	end,
	setsMessageId = true,
	setsTextChannel = true,
	hasChat = function(_)
		return true
	end,
	-- Whether two UserIds may chat. It may yield or throw, as Roblox's check can.
	mayChat = function(_, _)
		return true
	end,
	-- What TextGenerator was asked, and what it answers.
	generations = {},
	generate = function(_)
		return "Well met."
	end,
}

local services = { HttpService = http.service }
local game = new("DataModel", {
	JobId = "",
	GetService = function(_, name)
		return services[name] or error(`'{name}' is not a valid Service name`)
	end,
	BindToClose = function(_, closer)
		table.insert(engine.closers, closer)
	end,
})

local function service(name, values)
	services[name] = new(name, values, game)
	return services[name]
end

service("ServerScriptService")
service("ServerStorage")
service("RunService", {
	IsStudio = function()
		return http.isStudio
	end,
})
service("Workspace", {
	GetServerTimeNow = function()
		return scheduler.now
	end,
})

local players = service("Players", {
	PlayerAdded = instances.signal(),
	PlayerRemoving = instances.signal(),
	GetPlayers = function(self)
		return self:GetChildren()
	end,
	GetPlayerByUserId = function(self, userId)
		for _, player in self:GetChildren() do
			if player.UserId == userId then
				return player
			end
		end
		return nil
	end,
})

local textChatService = service("TextChatService", {
	ChatVersion = "TextChatService",
	CanUsersChatAsync = function(_, from, to)
		assert(players:GetPlayerByUserId(from) and players:GetPlayerByUserId(to), "User is not in the current server")
		task.wait(0.05)
		return engine.hasChat(from) and engine.hasChat(to) and engine.mayChat(from, to)
	end,
	CanUserChatAsync = function(_, userId)
		assert(players:GetPlayerByUserId(userId), "User is not in the current server")
		task.wait(0.05)
		return engine.hasChat(userId)
	end,
})
new("BubbleChatConfiguration", { Enabled = true }, textChatService)

function instances.generateText(generator, request)
	for key in request do
		assert(table.find({ "UserPrompt", "ContextToken", "MaxTokens", "JsonSchema" }, key), `Unknown key {key}`)
	end
	task.wait(1)
	local asked = table.clone(request)
	asked.SystemPrompt = generator.SystemPrompt
	table.insert(engine.generations, asked)
	return { GeneratedText = engine.generate(asked), ContextToken = "token", Model = "stand-in" }
end

service("CollectionService", {
	-- Roblox promises no order.
	GetTagged = function(_, tag)
		local found = {}
		for _, instance in instances.tagged(tag) do
			if instance:IsDescendantOf(game) then
				table.insert(found, math.random(#found + 1), instance)
			end
		end
		return found
	end,
})

service("TextService", {
	FilterStringAsync = function(_, text, userId)
		assert(players:GetPlayerByUserId(userId), "Sender must be connected to the current server")
		task.wait(engine.filterDelay(text))
		assert(not engine.filterFails(text), `Could not filter {text}`)
		return new("TextFilterResult", {
			GetNonChatStringForBroadcastAsync = function()
				task.wait()
				return (string.gsub(text, "darn", "####"))
			end,
		})
	end,
})

local function constructors(...)
	local library = {}
	for _, name in { ... } do
		library[name] = table.pack
	end
	return library
end

engine.globals = setmetatable({
	game = game,
	workspace = services.Workspace,
	task = task,
	typeof = instances.typeof,
	Instance = {
		new = function(className)
			return new(className)
		end,
	},
	Random = {
		new = function()
			return {
				NextNumber = function()
					return math.random()
				end,
			}
		end,
	},
	Vector3 = { new = vector.create },
	Vector2 = constructors("new"),
	Color3 = constructors("new", "fromRGB"),
	UDim2 = constructors("new", "fromScale"),
	Enum = {
		AutomaticSize = { Y = 2 },
		ChatVersion = { LegacyChatService = "LegacyChatService" },
		Font = { BuilderSans = 46 },
		KeyCode = { E = 101, F = 102, R = 114 },
	},
	print = function(message)
		table.insert(engine.prints, message)
	end,
	warn = function(message)
		table.insert(engine.warnings, message)
	end,
}, { __index = getfenv() })

local function compile(source, globals)
	globals.script = source
	return host.compile(source.Source, source:GetFullName(), setmetatable(globals, { __index = engine.globals }))
end

local modules = {}
function engine.globals.require(module)
	assert(module.ClassName == "ModuleScript", "Attempted to call require with invalid argument(s).")
	modules[module] = modules[module] or compile(module, {})()
	return modules[module]
end

function engine.runScript(source)
	task.spawn(compile(source, {}))
end

-- A LocalScript runs when it reaches a PlayerGui. Only there does DisplayBubble exist.
function instances.onParented(gui)
	local localScript = gui.Parent.ClassName == "PlayerGui" and gui:FindFirstChildOfClass("LocalScript")
	if not localScript then
		return
	end
	local textChat = new("TextChatService", {
		DisplayBubble = function(_, part, text)
			table.insert(engine.bubbles, { player = gui.Parent.Parent.UserId, over = part:GetFullName(), text = text })
		end,
	})
	local client = new("DataModel", {
		GetService = function(_, name)
			return assert(name == "TextChatService" and textChat, name)
		end,
	})
	task.spawn(compile(localScript, { game = client }))
end

return engine
