local pick_foe, roll, score, strike, walk = host.pick_foe, host.roll, host.score, host.strike, host.walk
local next_notice, play, race, sleep, HIT = tasks.next, tasks.play, tasks.race, tasks.sleep, tasks.HIT

---@param actor integer
local function fight(actor)
    local health, potions

    local function think()
        while true do
            local foe = pick_foe(actor)
            for _ = 1, 4 + roll(actor, 12) do
                walk(actor, health > 50 and 1.5 or 0.75)
                sleep(1)
            end
            if health < 30 and potions > 0 then
                play(20)
                potions, health = potions - 1, health + 25
            else
                play(12)
                strike(foe, 15)
            end
            sleep(15)
        end
    end

    local function take_hits()
        while health > 0 do
            local damage = next_notice(HIT, actor)
            health = health - damage
            score(actor, health)
        end
    end

    while true do
        health, potions = 100, 2
        race(think, take_hits)
        play(30)
    end
end

local game = {}

---@param actor integer
function game.start(actor)
    tasks.spawn(fight, actor)
end

return game
