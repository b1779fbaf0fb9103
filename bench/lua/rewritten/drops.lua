local destroy, score, walk, now, yield = host.destroy, host.score, host.walk, scheduler.now, coroutine.yield
local band = require("bit").band

local scripts = {}

---@param actor integer
---@param fuel integer
---@return boolean
function scripts.burn(actor, fuel)
    score(actor, fuel)
    local deadline, heat = now() + 0.25, 1
    yield(deadline)
    while fuel > 0 do
        fuel = fuel - heat
        if band(fuel, 3) == 0 then
            heat = heat + 1
            walk(actor, 0.5)
            deadline = deadline + 0.15
        else
            score(actor, heat)
            deadline = deadline + 0.04
        end
        yield(deadline)
    end
    destroy(actor)
    return scheduler.LEAVE
end

return scripts
