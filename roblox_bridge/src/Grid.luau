--!strict
-- Finds who is within a radius of a point without looking at everyone.
-- Cells are columns, as wide as the radius: maps are wide and low.

local World = require(script.Parent.World)

local ROW = 2 ^ 26

export type Grid = { radius: number, cells: { [number]: { World.Body } } }

local Grid = {}

local function cellOf(position: Vector3, size: number): number
	return (position.X // size) * ROW + position.Z // size
end

function Grid.new(bodies: World.Bodies, radius: number): Grid
	local cells: { [number]: { World.Body } } = {}
	for _, body in bodies do
		local key = cellOf(body.position, radius)
		local cell = cells[key]
		if cell then
			table.insert(cell, body)
		else
			cells[key] = { body }
		end
	end
	return { radius = radius, cells = cells }
end

function Grid.near(grid: Grid, position: Vector3): { World.Body }
	local found, cells, reach = {}, grid.cells, grid.radius * grid.radius
	local centre = cellOf(position, grid.radius)
	for row = centre - ROW, centre + ROW, ROW do
		for key = row - 1, row + 1 do
			local cell = cells[key]
			if cell then
				for _, body in cell do
					if World.squaredDistance(position, body.position) <= reach then
						table.insert(found, body)
					end
				end
			end
		end
	end
	return found
end

return Grid
