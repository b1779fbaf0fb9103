local max = math.max

local scripts = {}

---@param roll integer
---@param armour integer
---@return integer
local function damage(roll, armour)
    if roll == 20 then
        return roll * 2
    end
    return max(roll - armour, 1)
end

---@param duels integer
---@return integer kept
function scripts.health_kept(duels)
    local seed, kept = 2718, 0
    for duel = 0, duels - 1 do
        local armour, hero, ogre = duel % 12, 90, 140
        while hero > 0 and ogre > 0 do
            -- The product stays below 2^53, so it is exact.
            seed = seed * 16807 % 2147483647
            local roll = seed % 20 + 1
            if roll > 7 then
                ogre = ogre - damage(roll, armour)
            else
                hero = hero - damage(roll + 8, 3)
            end
        end
        kept = kept + max(hero, 0)
    end
    return kept
end

return scripts
