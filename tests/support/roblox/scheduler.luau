-- Roblox's task library on a virtual clock: threads really yield, and an hour passes in a moment.

local FRAME_S = 1 / 60

local scheduler = { now = 0, errors = {}, task = {} }
local sleepers = {}

local function resume(thread, ...)
	if coroutine.status(thread) == "suspended" then
		local ok, problem = coroutine.resume(thread, ...)
		if not ok then
			table.insert(scheduler.errors, debug.traceback(thread, tostring(problem)))
		end
	end
end

function scheduler.task.spawn(work, ...)
	local thread = coroutine.create(work)
	resume(thread, ...)
	return thread
end

-- The sleepers are kept latest first.
function scheduler.task.wait(seconds)
	local wakesAt, index = scheduler.now + math.max(seconds or 0, FRAME_S), #sleepers + 1
	while index > 1 and sleepers[index - 1].wakesAt <= wakesAt do
		index -= 1
	end
	table.insert(sleepers, index, { thread = coroutine.running(), wakesAt = wakesAt })
	coroutine.yield()
end

scheduler.task.cancel = coroutine.close

function scheduler.advance(seconds, isDone)
	local goal = scheduler.now + seconds
	while #sleepers > 0 and sleepers[#sleepers].wakesAt <= goal do
		if isDone and isDone() then
			return
		end
		local sleeper = table.remove(sleepers)
		scheduler.now = sleeper.wakesAt
		resume(sleeper.thread)
	end
	scheduler.now = goal
end

return scheduler
