--!strict
-- The functions that a game calls. None throws: a failure gives nil and a reason, and a mistake also warns.

local Arguments = require(script.Parent.Arguments)
local Arrivals = require(script.Parent.Arrivals)
local Bridge = require(script.Parent.Bridge)
local Chat = require(script.Parent.Chat)
local Lines = require(script.Parent.Lines)
local Log = require(script.Parent.Log)
local Options = require(script.Parent.Options)
local Questions = require(script.Parent.Questions)
local Runtime = require(script.Parent.Runtime)
local Signal = require(script.Parent.Signal)

local CHANNEL_WAIT_S = 30

type Npc = Arguments.Npc
type Action = (npc: Npc, actor: Player | Npc, text: string, options: Lines.ActionOptions?) -> (boolean?, string?)

export type Stats = {
	serverId: string,
	queued: number,
	sent: number,
	dropped: number,
	rejected: number,
	problem: string?,
}

export type Api = {
	arrived: Signal.Signal<Arrivals.Arrival>,
	npcArrived: Signal.Signal<Arrivals.NpcArrival>,
	heard: Signal.Signal<Chat.Line>,
	start: (options: Options.Given) -> (boolean?, string?),
	installChat: (channel: TextChannel?) -> (boolean?, string?),
	hear: (message: TextChatMessage) -> boolean,
	action: Action,
	milestone: Action,
	say: (npc: Npc, text: string, options: Lines.SayOptions?) -> (boolean?, string?),
	context: (npc: Npc, options: Questions.ContextOptions?) -> (Questions.Context?, string?),
	recall: (npc: Npc, query: string, options: Questions.RecallOptions?) -> ({ Questions.Memory }?, string?),
	reply: (line: Chat.Line, npc: Npc?) -> (Questions.Reply?, string?),
	greet: (arrival: Arrivals.Arrival) -> (Questions.Reply?, string?),
	stats: () -> (Stats?, string?),
}

local Api = {}

local function stats(bridge: Bridge.Bridge): Stats
	local outbox = bridge.outbox
	return {
		serverId = outbox.transport.serverId,
		queued = #bridge.queue.entries,
		sent = outbox.sent,
		dropped = bridge.queue.dropped,
		rejected = outbox.rejected,
		problem = if outbox.failure then outbox.failure.message else nil,
	}
end

local function hear(bridge: Bridge.Bridge, message: TextChatMessage)
	if not Arguments.isA(message, "TextChatMessage") then
		error("it needs the TextChatMessage that ShouldDeliverCallback was given.", 0)
	end
	bridge.chat:hear(message)
end

local function actionOf(isMilestone: boolean)
	return function(bridge: Bridge.Bridge, npc: any, actor: any, text: any, options: any)
		return Lines.action(bridge, npc, actor, text, options, isMilestone)
	end
end

local function installChat(log: Log.Log, callback: (TextChatMessage) -> boolean, channel: any): boolean
	if channel ~= nil then
		if not Arguments.isA(channel, "TextChannel") then
			error("it takes a TextChannel, or nothing for the general one.", 0)
		end
		channel.ShouldDeliverCallback = callback
		return true
	end
	-- Roblox makes the default channels a moment after the server starts.
	log.runtime.spawn(function()
		local folder = log.runtime.textChat:WaitForChild("TextChannels", CHANNEL_WAIT_S)
		local general: any = folder and folder:WaitForChild("RBXGeneral", CHANNEL_WAIT_S)
		if general then
			general.ShouldDeliverCallback = callback
		else
			log:once("chat", "This game has no RBXGeneral channel. Pass your own TextChannel to Regulars.installChat.")
		end
	end)
	return true
end

function Api.new(runtime: Runtime.Runtime): Api
	local log = Log.new(runtime)
	local running: Bridge.Bridge? = nil
	local arrived, fireArrived = Signal.new(runtime)
	local npcArrived, fireNpcArrived = Signal.new(runtime)
	local heard, fireHeard = Signal.new(runtime)

	local function guarded(name: string, work: (...any) -> ...any): (...any) -> (any, string?)
		return function(...)
			local ok, result, reason = log:protect(`Regulars.{name}`, work, ...)
			if ok then
				return result, reason
			end
			return nil, "invalid"
		end
	end

	local function whileRunning(name: string, work: (Bridge.Bridge, ...any) -> ...any): (...any) -> (any, string?)
		return guarded(name, function(...): (any, any)
			if running == nil then
				log:once("not started", `Regulars.{name} does nothing until Regulars.start has succeeded.`)
				return nil, "not_started"
			elseif running.isClosed and name ~= "stats" then
				return nil, "closed"
			end
			return work(running, ...)
		end)
	end

	local function start(given: any): boolean
		if running then
			error("it has been called before. Call it from one script, and require Regulars from any.", 0)
		end
		local listeners = { arrived = fireArrived, npcArrived = fireNpcArrived, heard = fireHeard }
		running = Bridge.start(runtime, log, Options.parse(given), listeners :: any)
		return true
	end

	local tryToHear = whileRunning("hear", hear)
	-- Always true, so it can be the callback's result: trouble here must never cost a player their message.
	local function hearAndDeliver(message: TextChatMessage): boolean
		tryToHear(message)
		return true
	end

	return {
		arrived = arrived :: any,
		npcArrived = npcArrived :: any,
		heard = heard :: any,
		start = guarded("start", start),
		installChat = guarded("installChat", function(channel: any)
			return installChat(log, hearAndDeliver, channel)
		end),
		hear = hearAndDeliver,
		action = whileRunning("action", actionOf(false)),
		milestone = whileRunning("milestone", actionOf(true)),
		say = whileRunning("say", Lines.say),
		context = whileRunning("context", Questions.context),
		recall = whileRunning("recall", Questions.recall),
		reply = whileRunning("reply", Questions.reply),
		greet = whileRunning("greet", Questions.greet),
		stats = whileRunning("stats", stats),
	}
end

return Api
