--!strict
-- Runs on a player's device: the AI notice, and a bubble for each line that the server sends, filtered and escaped.

local TextChatService = game:GetService("TextChatService")

local gui: any = script.Parent

local notice = Instance.new("TextLabel")
notice.Name = "Notice"
notice.AnchorPoint = Vector2.new(0.5, 0)
notice.Position = UDim2.new(0.5, 0, 0, 4)
notice.Size = UDim2.fromScale(0.5, 0)
notice.AutomaticSize = Enum.AutomaticSize.Y
notice.BackgroundColor3 = Color3.new(0, 0, 0)
notice.BackgroundTransparency = 0.4
notice.BorderSizePixel = 0
notice.Font = Enum.Font.BuilderSans
notice.TextColor3 = Color3.new(1, 1, 1)
notice.TextSize = 16
notice.TextWrapped = true

local function showNotice()
	local text = gui:GetAttribute("Notice")
	notice.Text, notice.Visible = text or "", text ~= nil
end
gui:GetAttributeChangedSignal("Notice"):Connect(showNotice)
showNotice()
notice.Parent = gui

gui:WaitForChild("Say").OnClientEvent:Connect(function(npc: Instance?, text: string)
	-- With streaming, a distant NPC may not exist on this device.
	if npc then
		local part = npc:FindFirstChild("Head") or (if npc:IsA("Model") then npc.PrimaryPart else nil)
		TextChatService:DisplayBubble(part or npc:FindFirstChildWhichIsA("BasePart", true) or npc, text)
	end
end)
