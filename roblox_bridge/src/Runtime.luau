--!strict
-- All that the bridge takes from Roblox. No other server module names a global of the engine.

export type Runtime = {
	collection: CollectionService,
	http: HttpService,
	players: Players,
	serverStorage: ServerStorage,
	textChat: TextChatService,
	textService: TextService,
	workspace: Workspace,
	jobId: string,
	isStudio: boolean,
	bubbles: Instance,
	create: (className: string) -> any,
	hasLegacyChat: () -> boolean,
	now: () -> number,
	onClose: (callback: () -> ()) -> (),
	print: (message: string) -> (),
	random: () -> number,
	spawn: (callback: (...any) -> ...any, ...any) -> (),
	wait: (seconds: number) -> (),
	warn: (message: string) -> (),
}

local Runtime = {}

function Runtime.roblox(): Runtime
	-- A generator of its own, so that a game which seeds math.random keeps its sequence.
	local generator = Random.new()
	return {
		collection = game:GetService("CollectionService"),
		http = game:GetService("HttpService"),
		players = game:GetService("Players"),
		serverStorage = game:GetService("ServerStorage"),
		textChat = game:GetService("TextChatService"),
		textService = game:GetService("TextService"),
		workspace = workspace,
		jobId = game.JobId,
		isStudio = game:GetService("RunService"):IsStudio(),
		bubbles = script.Parent.Bubbles,
		create = function(className: string): any
			return Instance.new(className)
		end,
		hasLegacyChat = function(): boolean
			return game:GetService("TextChatService").ChatVersion == Enum.ChatVersion.LegacyChatService
		end,
		now = function(): number
			return workspace:GetServerTimeNow()
		end,
		onClose = function(callback: () -> ())
			game:BindToClose(callback)
		end,
		print = function(message: string)
			print(`[Regulars] {message}`)
		end,
		random = function(): number
			return generator:NextNumber()
		end,
		spawn = function(callback: (...any) -> ...any, ...: any)
			task.spawn(callback, ...)
		end,
		wait = function(seconds: number)
			task.wait(seconds)
		end,
		warn = function(message: string)
			warn(`[Regulars] {message}`)
		end,
	}
end

return Runtime
