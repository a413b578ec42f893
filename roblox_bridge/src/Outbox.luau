--!strict
-- Sends the queue to the service, one batch at a time, until each event has been acknowledged.

local Log = require(script.Parent.Log)
local Queue = require(script.Parent.Queue)
local Runtime = require(script.Parent.Runtime)
local Transport = require(script.Parent.Transport)

-- With a roster before every line, this is still within the service's 1,000 events.
local LARGEST_BATCH = 400
local TIMEOUT_S = 15
local LONGEST_BACKOFF_S = 30
-- Longer than a heartbeat's gap. After such a silence the service may take this server for dead.
local LONG_SILENCE_S = 40

local Outbox = {}
Outbox.__index = Outbox

type Fields = {
	runtime: Runtime.Runtime,
	log: Log.Log,
	queue: Queue.Queue,
	transport: Transport.Transport,
	onArrivals: ({ Transport.Answer }) -> (),
	batchLimit: number,
	isSending: boolean,
	isHeartbeatDue: boolean,
	isClosing: boolean,
	-- Somebody is waiting for the events up to this time.
	hurryThrough: number,
	sentAt: number,
	reachedAt: number,
	backOffUntil: number,
	pausedUntil: number,
	failures: number,
	failure: Transport.Failure?,
	sent: number,
	rejected: number,
}
export type Outbox = typeof(setmetatable({} :: Fields, Outbox))

function Outbox.new(
	queue: Queue.Queue,
	transport: Transport.Transport,
	onArrivals: ({ Transport.Answer }) -> ()
): Outbox
	local fields: Fields = {
		runtime = transport.runtime,
		log = transport.log,
		queue = queue,
		transport = transport,
		onArrivals = onArrivals,
		batchLimit = LARGEST_BATCH,
		isSending = false,
		-- The first heartbeat goes at once, so that a mistake in the setup shows when the game starts.
		isHeartbeatDue = true,
		isClosing = false,
		hurryThrough = 0,
		sentAt = 0,
		reachedAt = transport.runtime.now(),
		backOffUntil = 0,
		pausedUntil = 0,
		failures = 0,
		sent = 0,
		rejected = 0,
	}
	return setmetatable(fields, Outbox)
end

local function succeed(self: Outbox, entries: { Queue.Entry }, answer: Transport.Answer)
	self.queue:finish(entries, "sent")
	self.sent += #entries
	self.failures, self.failure, self.reachedAt = 0, nil, self.sentAt
	if #entries >= self.batchLimit then
		self.batchLimit = math.min(LARGEST_BATCH, math.ceil(self.batchLimit * 1.25))
	end
	for _, rejection in (answer.rejected or {}) :: { Transport.Answer } do
		self.rejected += 1
		self.log:sometimes("rejected", `The service rejected an event: {rejection.error.message}`)
	end
	for _, warning in (answer.warnings or {}) :: { Transport.Answer } do
		self.log:once("service", `The service warns: {warning.message}`)
	end
	self.onArrivals(answer.arrivals or {})
end

-- Halves the batch until the event at fault stands alone.
local function split(self: Outbox, entries: { Queue.Entry }, failure: Transport.Failure)
	if #entries > 1 then
		self.batchLimit = #entries // 2
		self:hurry()
	else
		self.queue:finish(entries, "dropped")
		self.queue:markRostersStale()
		self.log:sometimes("undeliverable", `An event was dropped, because {failure.message}`)
	end
end

local function backOff(self: Outbox, failure: Transport.Failure)
	local now, jitter = self.runtime.now(), self.runtime.random()
	self.failures += 1
	self.failure, self.isHeartbeatDue = failure, true
	self.backOffUntil = now + math.min(LONGEST_BACKOFF_S, 2 ^ self.failures) * (1 + jitter) / 2
	if failure.retryAfter then
		self.pausedUntil = now + failure.retryAfter + jitter
	end
	-- One lost request is not worth a warning, unless none has ever got through.
	if failure.kind ~= "setup" and (self.failures > 1 or self.sent == 0) then
		self.log:sometimes("unavailable", `{failure.message} (Events are kept, and sent when it is back.)`)
	end
end

local function send(self: Outbox, isHurried: boolean)
	self.sentAt, self.isHeartbeatDue = self.runtime.now(), false
	if self.sentAt - self.reachedAt > LONG_SILENCE_S then
		self.queue:markRostersStale()
	end
	local entries, events = self.queue:batch(self.batchLimit)
	local json = `\{"server_id":"{self.transport.serverId}","urgent":{isHurried},"events":{events}}`
	local answer, failure = self.transport:request("/v1/events", json, TIMEOUT_S, { "accepted" })
	if answer then
		succeed(self, entries, answer)
	elseif failure and #entries > 0 and (failure.kind == "too_large" or failure.kind == "refused") then
		split(self, entries, failure)
	elseif failure then
		backOff(self, failure)
	end
end

-- A closing server has no time to back off, but it still obeys Retry-After.
function Outbox.resumesAt(self: Outbox): number
	return math.max(self.pausedUntil, if self.isClosing and self.failure then self.sentAt + 1 else self.backOffUntil)
end

-- Starts a batch if one is due. It does not yield.
function Outbox.pump(self: Outbox)
	local now = self.runtime.now()
	if self.isSending or not (self.queue:isReady() or self.isHeartbeatDue) or now < self:resumesAt() then
		return
	end
	local isHurried = not self.queue:isClearThrough(self.hurryThrough)
	if now - self.sentAt >= self.transport.budget:batchGap(isHurried) then
		self.isSending = true
		self.runtime.spawn(function()
			self.log:protect("Sending events", send, self, isHurried)
			self.isSending = false
		end)
	end
end

-- Sends what is queued without waiting for the next second, if the budget allows. Gives the time of its last event.
function Outbox.hurry(self: Outbox): number
	self.hurryThrough = self.queue.lastAt
	return self.hurryThrough
end

return Outbox
