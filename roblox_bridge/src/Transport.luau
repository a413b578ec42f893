--!strict
-- One request to the service, and what became of it. It yields, and never throws.

local Budget = require(script.Parent.Budget)
local Log = require(script.Parent.Log)
local Options = require(script.Parent.Options)
local Runtime = require(script.Parent.Runtime)
local Text = require(script.Parent.Text)

local LONGEST_RETRY_AFTER_S = 900
local ROBLOX_LIMIT_PAUSE_S = 30
local LONGEST_DETAIL = 300

-- "setup": the developer must mend something. "unavailable": worth another try. "refused": this request is at fault.
export type Failure = {
	kind: "setup" | "unavailable" | "too_large" | "refused",
	message: string,
	retryAfter: number?,
}
export type Answer = { [string]: any }

local Transport = {}
Transport.__index = Transport

type Fields = {
	runtime: Runtime.Runtime,
	log: Log.Log,
	options: Options.Options,
	budget: Budget.Budget,
	serverId: string,
}
export type Transport = typeof(setmetatable({} :: Fields, Transport))

function Transport.new(runtime: Runtime.Runtime, log: Log.Log, options: Options.Options): Transport
	local fields: Fields = {
		runtime = runtime,
		log = log,
		options = options,
		budget = Budget.new(runtime.now),
		-- JobId is empty in Studio, and two test runs must not share a roster.
		serverId = if runtime.jobId ~= "" then runtime.jobId else `studio-{runtime.http:GenerateGUID(false)}`,
	}
	return setmetatable(fields, Transport)
end

local function setup(self: Transport, message: string): Failure
	self.log:once("setup", message)
	return { kind = "setup", message = message }
end

local function isLoopback(url: string): boolean
	local host = string.match(string.lower(url), "://([^/:]+)")
	return host == "localhost" or host == "127.0.0.1"
end

local function thrown(self: Transport, problem: string): Failure
	local url = self.options.url
	if not self.runtime.http.HttpEnabled then
		return setup(self, "HTTP is off. Turn on Allow HTTP Requests in File > Experience Settings > Security.")
	elseif isLoopback(url) and not self.runtime.isStudio then
		self.log:once("setup", `A live server cannot reach {url}. Give Regulars.start a public https:// address.`)
	end
	local isOverLimit = string.find(string.lower(problem), "exceeded limit", 1, true) ~= nil
	return {
		kind = "unavailable",
		message = `Cannot reach {url}: {Text.clip(problem, LONGEST_DETAIL)}`,
		retryAfter = if isOverLimit then ROBLOX_LIMIT_PAUSE_S else nil,
	}
end

local function retryAfterOf(response: any): number?
	local seconds = tonumber(response.Headers["retry-after"])
	return if seconds and seconds >= 0 then math.min(seconds, LONGEST_RETRY_AFTER_S) else nil
end

local function failureOf(self: Transport, response: any, body: Answer): Failure
	local status, url = response.StatusCode, self.options.url
	-- Only the service's own verdict may cost an event. A proxy or a tunnel can answer anything.
	local verdict = if type(body.error) == "table" then (body.error :: any).message else nil
	local detail = if type(verdict) == "string" then `: {Text.clip(verdict, LONGEST_DETAIL)}` else "."
	local message = `{url} answered {status}{detail}`
	if status == 401 or (status == 403 and verdict) then
		return setup(
			self,
			`The service refused the key. Set the secret {self.options.secret} to the game key, and restart the server.`
		)
	elseif status == 413 then
		return { kind = "too_large", message = message }
	elseif status == 408 or status == 429 or status >= 500 then
		return { kind = "unavailable", message = message, retryAfter = retryAfterOf(response) }
	elseif verdict and status ~= 404 and status ~= 405 then
		return { kind = "refused", message = message }
	end
	return setup(self, `{url} answered {status}, but not as Regulars does. Check the url given to Regulars.start.`)
end

local function decode(http: HttpService, json: string): Answer
	local ok, body = pcall(http.JSONDecode, http, json)
	return if ok and type(body) == "table" then body else {}
end

-- Gives the answer or a failure. An answer without any of the `expected` fields is not the service's.
function Transport.post(
	self: Transport,
	path: string,
	json: string,
	timeout: number,
	expected: { string }
): (Answer?, Failure?)
	local http = self.runtime.http
	self.budget:spend()
	local hasSecret, secret = pcall(http.GetSecret, http, self.options.secret)
	if not hasSecret and http.HttpEnabled then
		return nil,
			setup(
				self,
				`There is no secret named {self.options.secret}. Put the game key in it: for Studio in File > `
					.. "Experience Settings > Security > Local Secrets, for live servers in the Creator Dashboard."
			)
	end
	local ok, response = pcall(function()
		return http:RequestAsync({
			Url = self.options.url .. path,
			Method = "POST",
			Headers = { ["Content-Type"] = "application/json", Authorization = secret:AddPrefix("Bearer ") },
			Body = json,
			Timeout = timeout,
		} :: any)
	end)
	if not ok then
		return nil, thrown(self, tostring(response))
	end
	local body = decode(http, response.Body :: any)
	for _, field in expected do
		if response.Success and body[field] ~= nil then
			return body, nil
		end
	end
	return nil, failureOf(self, response, body)
end

return Transport
