local animate, score, walk, yield = host.animate, host.score, host.walk, coroutine.yield

local scripts = {}

---@param actor integer
---@param frame integer
local function play_to(actor, frame)
    while animate(actor) <= frame do
        yield()
    end
end

---@param actor integer
---@param text string
---@param pace integer
local function say(actor, text, pace)
    score(actor, #text)
    play_to(actor, animate(actor) + #text * pace)
end

---@param actor integer
---@param toll integer
---@param pace integer
local function challenge(actor, toll, pace)
    walk(actor, 2)
    say(actor, "Halt! Who goes there?", pace)
    say(actor, "Only a pedlar, sir.", pace)
    if toll > 3 then
        say(actor, "The price has gone up, I am afraid.", pace)
    end
    say(actor, "Pay the toll and be on your way.", pace)
    score(actor, toll)
    walk(actor, -2)
end

---@param actor integer
---@param pace integer
function scripts.checkpoint(actor, pace)
    local toll = 2
    while true do
        challenge(actor, toll, pace)
        toll = toll + 1
    end
end

return scripts
