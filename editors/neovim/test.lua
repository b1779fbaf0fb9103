-- Edits the example game with the keys that a user presses. Run by editors/test, with waitscript.lua as the init file.

---@param what string
---@param holds fun(): any
local function await(what, holds)
  assert(vim.wait(60000, function() return holds() and true or false end, 20), 'never saw ' .. what)
  print('saw ' .. what .. '\n')
end

---@param keys string
local function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), 'tx', false)
end

vim.cmd.edit('examples/mine/scripts/entity/vein.wait')
await('the call that waits underlined', function()
  vim.fn.search('WaitSeconds', 'cw')
  return vim.iter(vim.lsp.semantic_tokens.get_at_pos() or {}):any(function(token) return token.modifiers.async end)
end)

---@param pattern string
---@return string? # The capture that shows where the pattern is found.
local function capture_at(pattern)
  local row, column = unpack(vim.fn.searchpos(pattern, 'cnw'))
  local captures = vim.treesitter.get_captures_at_pos(0, row - 1, column - 1)
  return #captures > 0 and captures[#captures].capture or nil
end

press("3GOrace { race = '{état:02} left' } or { yield }<Esc>")
vim.treesitter.get_parser():parse()
for pattern, capture in pairs({
  ['race {'] = 'keyword.coroutine',
  ['race ='] = 'variable',
  ['état'] = 'variable',
  ['02}'] = 'string.special',
  [' left'] = 'string',
  ['WaitSeconds'] = 'function.call',
}) do
  assert(capture_at(pattern) == capture, ('%s is %s, not %s'):format(pattern, capture_at(pattern), capture))
end
print('saw the highlights\n')
press('3Gdd')

press("3GOSetLabel('😀', 'a') SetLabel('b', 'c')<Esc>")
await('both diagnostics, in their columns', function()
  local found = vim.diagnostic.get(0)
  local column = vim.fn.getline('.'):find("SetLabel%('b") - 1
  return #found == 2 and found[2].message:find('belongs to scope `UI`') and found[2].col == column
end)

-- The menu opens only while Neovim waits in insert mode, so the key after the one that asks for it is a wait.
---@type string[]
local offered = {}
vim.keymap.set('i', '<F2>', function()
  vim.wait(60000, function() return #vim.fn.complete_info().items > 0 end, 20)
  offered = vim.tbl_map(function(item) return item.word end, vim.fn.complete_info().items)
end)
press('ccDrop<C-x><C-o><F2><Esc>')
await('completion', function() return vim.deep_equal(offered, { 'DropItem' }) end)

press("ccDropItem( 'Ore',1,vec2(0,0) )<Esc>")
await('the diagnostics go', function() return #vim.diagnostic.get(0) == 0 end)
vim.lsp.buf.format()
await('formatting', function() return vim.fn.getline(3) == "    DropItem('Ore', 1, vec2(0, 0))" end)

press('3G^<C-]>')
await('the definition', function()
  return vim.fn.expand('%:t') == 'api.wait' and vim.fn.getline('.'):find('function DropItem')
end)

vim.cmd('enew! | setfiletype waitscript')
await('the server in an unnamed buffer', function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)
press('iprint( oops )<Esc>')
vim.lsp.buf.format({ timeout_ms = 60000 })
await('formatting there', function() return vim.fn.getline(1) == 'print(oops)' end)
