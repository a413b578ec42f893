-- HttpService. Its requests go out through the host, as real HTTP.

local instances = host.load("instances")
local json = host.load("json")
local scheduler = host.load("scheduler")

local LIMIT_A_MINUTE = 500
local MOST_AT_ONCE_IN_STUDIO = 3

local http = { secrets = {}, latency = 0.08, isStudio = false, inFlight = 0 }
local times, contents = {}, setmetatable({}, { __mode = "k" })

local function secretOf(content)
	local secret = newproxy(true)
	getmetatable(secret).__index = {
		AddPrefix = function(_, prefix)
			return secretOf(prefix .. content)
		end,
	}
	contents[secret] = content
	return secret
end

local function count()
	while times[1] and times[1] <= scheduler.now - 60 do
		table.remove(times, 1)
	end
	if #times >= LIMIT_A_MINUTE then
		error("Number of requests exceeded limit", 0)
	end
	table.insert(times, scheduler.now)
end

local function exchange(request, sentAt)
	local headers = {}
	for name, value in request.Headers or {} do
		headers[name] = contents[value] or value
	end
	scheduler.task.wait(http.latency / 2)
	local response = json.decode(host.request(json.encode({
		at = sentAt,
		url = request.Url,
		method = request.Method,
		headers = headers,
		body = request.Body,
	})))
	local timeout, delay = request.Timeout or 30, response.delay + http.latency / 2
	scheduler.task.wait(math.min(delay, timeout))
	return if delay > timeout then { error = "HttpError: Timedout" } else response
end

local function requestAsync(service, request)
	if not service.HttpEnabled then
		error("Http requests are not enabled. Enable via game settings", 0)
	end
	count()
	local sentAt = scheduler.now
	while http.isStudio and http.inFlight >= MOST_AT_ONCE_IN_STUDIO do
		scheduler.task.wait(0.05)
	end
	http.inFlight += 1
	local response = exchange(request, sentAt)
	http.inFlight -= 1
	if response.error then
		error(response.error, 0)
	end
	local status = response.status
	return {
		Success = status >= 200 and status < 300,
		StatusCode = status,
		Headers = response.headers,
		Body = response.body,
	}
end

http.service = instances.new("HttpService", {
	HttpEnabled = true,
	RequestAsync = requestAsync,
	GetSecret = function(_, name)
		return secretOf(http.secrets[name] or error("Can't find secret with given key", 0))
	end,
	GenerateGUID = function(_, inBraces)
		return if inBraces == false then host.guid() else "{" .. host.guid() .. "}"
	end,
	JSONEncode = function(_, value)
		return json.encode(value)
	end,
	JSONDecode = function(_, text)
		return json.decode(text)
	end,
	UrlEncode = function(_, text)
		return (
			string.gsub(text, "[^%w]", function(character)
				return string.format("%%%02X", string.byte(character))
			end)
		)
	end,
})

return http
