--!strict
-- Like an RBXScriptSignal, but it hands tables over as they are, where a BindableEvent would copy them.

local Runtime = require(script.Parent.Runtime)

export type Connection = { Connected: boolean, Disconnect: (self: Connection) -> () }
export type Signal<T> = { Connect: (self: Signal<T>, handler: (T) -> ()) -> Connection }

local Signal = {}

-- Gives the signal and the function that fires it. Each handler gets a thread of its own, so it may yield or fail.
function Signal.new<T>(runtime: Runtime.Runtime): (Signal<T>, (T) -> ())
	local listeners: { { handler: (T) -> (), connection: Connection } } = {}

	local function connect(_: Signal<T>, handler: (T) -> ()): Connection
		local function disconnect(connection: Connection)
			connection.Connected = false
			for index, listener in listeners do
				if listener.connection == connection then
					table.remove(listeners, index)
					break
				end
			end
		end
		local connection: Connection = { Connected = true, Disconnect = disconnect }
		if type(handler) == "function" then
			table.insert(listeners, { handler = handler, connection = connection })
		else
			connection.Connected = false
			runtime.warn("Connect needs a function. Call it with a colon: signal:Connect(handler).")
		end
		return connection
	end

	local function fire(value: T)
		for _, listener in table.clone(listeners) do
			if listener.connection.Connected then
				runtime.spawn(listener.handler, value)
			end
		end
	end

	return { Connect = connect }, fire
end

return Signal
