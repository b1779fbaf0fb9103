local animate, score, walk, yield = host.animate, host.score, host.walk, coroutine.yield
local floor = math.floor

local WIDE, PAN, CLOSE = 1, 2, 3

local scripts = {}

---@param actor integer
---@param frames integer
local function hold(actor, frames)
    local last = animate(actor) + frames
    while animate(actor) < last do
        yield()
    end
end

---@param actor integer
local function await_beat(actor)
    while animate(actor) % 24 ~= 0 do
        yield()
    end
end

---@param actor integer
---@param shot integer
---@param frames integer
---@return integer applause
local function film(actor, shot, frames)
    if shot == WIDE then
        hold(actor, frames)
    elseif shot == PAN then
        walk(actor, 2.5)
        hold(actor, frames)
        walk(actor, -1.5)
    else
        hold(actor, frames)
        await_beat(actor)
    end
    return frames
end

---@param actor integer
---@param number integer
---@param tempo integer
---@return integer applause
local function act(actor, number, tempo)
    local applause = film(actor, WIDE, tempo)
    if number % 2 == 0 then
        applause = applause + film(actor, PAN, tempo + number)
    end
    return applause + film(actor, CLOSE, floor(tempo / 2))
end

---@param actor integer
---@param tempo integer
function scripts.broadcast(actor, tempo)
    local number = 0
    while true do
        number = number + 1
        score(actor, act(actor, number, tempo))
    end
end

return scripts
