local walk, yield = host.walk, coroutine.yield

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

return scripts
