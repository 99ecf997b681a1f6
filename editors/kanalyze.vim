" Fills Vim's quickfix list when a kernel or shader is saved. Copy it to ~/.vim/plugin/.
function! s:Check() abort
  let l:lines = systemlist('kanalyze check ' . shellescape(expand('%:p')) . ' 2>&1')
  let l:format = '%f:%l:%c: %t%*[a-z]: %m,%f:%l: %t%*[a-z]: %m,%f: %trror: %m,%-G%.%#'
  call setqflist([], ' ', {'title': 'kanalyze', 'lines': l:lines, 'efm': l:format})
  cwindow
endfunction

augroup kanalyze
  autocmd!
  autocmd BufWritePost *.cl,*.hip,*.cu,*.hlsl,*.fx,*.glsl,*.comp,*.frag,*.vert call s:Check()
augroup END
