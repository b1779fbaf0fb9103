local score, walk, yield = host.score, host.walk, coroutine.yield

local scripts = {}

---@param actor integer
function scripts.patrol(actor)
    while true do
        for _ = 1, 30 do
            walk(actor, 1)
            yield()
        end
        for _ = 1, 30 do
            walk(actor, -1)
            yield()
        end
    end
end

---@param actor integer
---@param length integer
---@param speed number
function scripts.pace(actor, length, speed)
    local laps = 0
    while true do
        for i = 1, length do
            walk(actor, speed * i)
            yield()
        end
        speed = -speed
        laps = laps + 1
        score(actor, laps)
    end
end

return scripts
