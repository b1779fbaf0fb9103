("{" @open "}" @close)
("[" @open "]" @close)
(["(" "@was("] @open ")" @close)
