local animate, score, walk, yield = host.animate, host.score, host.walk, coroutine.yield
local band, min = require("bit").band, math.min

local scripts = {}

---@param actor integer
---@param reach number
---@param glances integer
function scripts.guard(actor, reach, glances)
    local x, heading = 0, 1
    while true do
        local speed = 0
        while x * heading < reach do
            speed = min(speed + 0.125, 1.5)
            local distance = speed * heading
            x = x + distance
            walk(actor, distance)
            yield()
        end
        for glance = 1, glances do
            if band(animate(actor), 3) == 0 then
                score(actor, glance)
            end
            yield()
        end
        heading = -heading
    end
end

return scripts
