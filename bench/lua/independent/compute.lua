local abs = math.abs

local SIGHT = 11

local scripts = {}

---@param x integer
---@param y integer
---@return boolean
local function is_tree(x, y)
    return (x * 73 + y * 151 + x * y) % 101 < 8
end

---@param x integer
---@param y integer
---@param to_x integer
---@param to_y integer
---@return boolean
local function can_see(x, y, to_x, to_y)
    local width, height = abs(to_x - x), abs(to_y - y)
    local step_x, step_y = x < to_x and 1 or -1, y < to_y and 1 or -1
    local drift = width - height
    while x ~= to_x or y ~= to_y do
        if is_tree(x, y) then
            return false
        end
        local twice = 2 * drift
        if twice > -height then
            drift, x = drift - height, x + step_x
        end
        if twice < width then
            drift, y = drift + width, y + step_y
        end
    end
    return true
end

---@param size integer
---@return integer watched
function scripts.tiles_watched(size)
    local watched = 0
    for y = SIGHT, size - SIGHT - 1 do
        for x = SIGHT, size - SIGHT - 1 do
            if not is_tree(x, y) then
                for dy = -SIGHT, SIGHT do
                    for dx = -SIGHT, SIGHT do
                        if dx * dx + dy * dy <= SIGHT * SIGHT and can_see(x, y, x + dx, y + dy) then
                            watched = watched + 1
                        end
                    end
                end
            end
        end
    end
    return watched
end

return scripts
