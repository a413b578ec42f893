# The globals that Roblox adds to Luau, as far as the bridge uses them.
# selene's own `roblox` library would download Roblox's API dump at every first run.
base: luau
globals:
  Enum: { any: true }
  Instance: { any: true }
  Random: { any: true }
  Color3: { any: true }
  UDim2: { any: true }
  Vector2: { any: true }
  Vector3: { any: true }
  game: { any: true }
  host: { any: true } # Not Roblox's: what Python lends to the stand-in.
  script: { any: true }
  task: { any: true }
  workspace: { any: true }
  warn:
    args: [{ type: "..." }]
