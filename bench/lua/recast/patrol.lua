local score, walk, yield = host.score, host.walk, coroutine.yield
local abs, max, min = math.abs, math.max, math.min

local STOPS = { 18, 42.5, 27, -12, 0 }

local scripts = {}

---@param actor integer
---@param speed number
function scripts.ferry(actor, speed)
    local at = 0
    while true do
        for i = 1, #STOPS do
            local stop = STOPS[i]
            while abs(stop - at) > 0.01 do
                local stride = min(max(stop - at, -speed), speed)
                walk(actor, stride)
                at = at + stride
                yield()
            end
            score(actor, 1)
        end
    end
end

return scripts
