-- Prints the rules that Neovim shows in a file, makes the quick fix whose title holds a text, and saves.
-- Arguments: the file, the line of the finding, that text. The first part is the recipe of docs/editors.md.
vim.lsp.config('task-lint', {
  cmd = { 'node', vim.env.TASK_LINT, 'lsp' },
  filetypes = { 'yaml' },
  root_markers = { 'task-lint.yaml', '.git' },
})
vim.lsp.enable('task-lint')

local function rules()
  return table.concat(vim.tbl_map(function(diagnostic) return diagnostic.code end, vim.diagnostic.get(0)), ' ')
end

vim.cmd.edit(arg[1])
assert(vim.wait(60000, function() return rules() ~= '' end), 'no diagnostics')
local before = rules()
io.write(before, '\n')

vim.api.nvim_win_set_cursor(0, { tonumber(arg[2]), 0 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(arg[3], 1, true) end })
assert(vim.wait(60000, function() return rules() ~= before end), 'not fixed')
io.write(rules(), '\n')
vim.cmd('silent write')
