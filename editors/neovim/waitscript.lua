vim.filetype.add({ extension = { wait = 'waitscript' } })
local has_grammar = vim.treesitter.language.add('waitscript') == true
vim.lsp.config('waitscript', {
  cmd = { 'waitscript', 'lsp' },
  filetypes = { 'waitscript' },
  root_markers = { '.git', 'Cargo.toml' },
  init_options = { hasGrammar = has_grammar },
})
vim.lsp.enable('waitscript')
vim.api.nvim_create_autocmd('FileType', {
  pattern = 'waitscript',
  callback = function()
    vim.cmd([[setlocal commentstring=//\ %s expandtab shiftwidth=4]])
    if has_grammar then vim.treesitter.start() end
  end,
})
vim.api.nvim_set_hl(0, '@lsp.mod.async.waitscript', { underline = true })
