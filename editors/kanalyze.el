;;; kanalyze.el --- Check kernels and shaders with kanalyze  -*- lexical-binding: t -*-

;;; Commentary:
;; Load this from your init file.  It uses Eglot, which is part of Emacs 29 and later.

;;; Code:
(define-derived-mode kanalyze-kernel-mode c-mode "Kernel"
  "C mode for OpenCL kernels and for shaders, with kanalyze as the language server."
  (eglot-ensure))

(add-to-list 'auto-mode-alist
             '("\\.\\(clh?\\|hip\\|cu\\|hlsli?\\|fx\\|glsl\\|comp\\|frag\\|vert\\)\\'" . kanalyze-kernel-mode))

(defvar eglot-server-programs)
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(kanalyze-kernel-mode "kanalyze" "lsp")))

(provide 'kanalyze)
;;; kanalyze.el ends here
