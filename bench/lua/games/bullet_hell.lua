local destroy, make_bullet, roll, score, walk = host.destroy, host.make_bullet, host.roll, host.score, host.walk
local next_notice, race, sleep, spawn, BOMB = tasks.next, tasks.race, tasks.sleep, tasks.spawn, tasks.BOMB

---@param speed number
---@param range integer
---@param actor integer
local function fly(speed, range, actor)
    race(function()
        for _ = 1, range do
            walk(actor, speed)
            speed = speed * 0.98
            sleep(1)
        end
    end, function()
        next_notice(BOMB, 0)
        score(actor, 1)
    end)
    destroy(actor)
end

---@param actor integer
local function turret(actor)
    sleep(2 + 2 * roll(actor, 23))
    while true do
        for _ = 1, 8 do
            spawn(fly, 2 + roll(actor, 4), 10 + roll(actor, 30), make_bullet(actor))
            sleep(2)
        end
        sleep(30)
    end
end

local game = {}

---@param actor integer
function game.start(actor)
    spawn(turret, actor)
end

return game
