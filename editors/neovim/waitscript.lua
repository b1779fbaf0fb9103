vim.filetype.add({ extension = { wait = 'waitscript' } })
vim.lsp.config('waitscript', {
  cmd = { 'waitscript', 'lsp' },
  filetypes = { 'waitscript' },
  root_markers = { '.git', 'Cargo.toml' },
})
vim.lsp.enable('waitscript')
vim.api.nvim_create_autocmd('FileType', {
  pattern = 'waitscript',
  command = [[setlocal commentstring=//\ %s expandtab shiftwidth=4]],
})
vim.api.nvim_set_hl(0, '@lsp.mod.async.waitscript', { underline = true })
