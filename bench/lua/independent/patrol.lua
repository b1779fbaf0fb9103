local score, walk, yield = host.score, host.walk, coroutine.yield

local scripts = {}

---@param actor integer
---@param pace number
---@param stamina integer
function scripts.courier(actor, pace, stamina)
    local breath, winded, travelled = stamina, false, 0
    while true do
        local speed = pace
        if winded then
            breath = breath + 2
            winded = breath < stamina
        else
            speed = speed * 1.8
            breath = breath - 3
            winded = breath <= 0
        end
        walk(actor, speed)
        travelled = travelled + speed
        if travelled >= 140 then
            travelled = travelled - 140
            score(actor, winded and 1 or 2)
        end
        yield()
    end
end

return scripts
