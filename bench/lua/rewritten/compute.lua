local floor = math.floor

local scripts = {}

---@param n integer
---@return integer sum
local function digit_squares(n)
    local sum = 0
    while n > 0 do
        -- Quicker than dividing, and exact for numbers this small.
        local rest = floor(n * 0.1)
        local digit = n - rest * 10
        sum = sum + digit * digit
        n = rest
    end
    return sum
end

---@param below integer
---@return integer score
function scripts.happy_score(below)
    local score = 0
    for first = 2, below - 1 do
        local n, links = first, 0
        while n ~= 1 and n ~= 89 do
            n = digit_squares(n)
            links = links + 1
        end
        score = score + (n == 1 and links * first or links)
    end
    return score
end

return scripts
