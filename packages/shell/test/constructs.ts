import fc from 'fast-check';

const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;

/** Each runs the command that it is given. */
export const constructs = [
  (c) => `true && ${c}`,
  (c) => `false || ${c}`,
  (c) => `echo a; ${c}`,
  (c) => `echo a # note\n${c}`,
  (c) => `{ ${c}\n} | cat`,
  (c) => `( ${c}\n)`,
  (c) => `{ ${c}\n} & wait`,
  (c) => `! { ${c}\n}`,
  (c) => `time { ${c}\n}`,
  (c) => `echo $( ${c}\n)`,
  (c) => `echo "a $( ${c}\n) b"`,
  (c) => `echo \`${c.replace(/[\\`$]/g, '\\$&')}\n\``,
  (c) => `v=$( ${c}\n)`,
  (c) => `LANG=$( ${c}\n) true`,
  (c) => `v=; echo \${v:-$( ${c}\n)}`,
  (c) => `echo $(( 1 + $( { ${c}\n} >/dev/null; echo 1) ))`,
  (c) => `echo {a,$( ${c}\n)}`,
  (c) => `v=( $( ${c}\n) )`,
  (c) => `cat <( ${c}\n)`,
  (c) => `cat <<< "$( ${c}\n)"`,
  (c) => `cat <<END${c.length}\n$( ${c}\n)\nEND${c.length}\ntrue`,
  (c) => `[[ -n "$( ${c}\n)" ]]`,
  (c) => `if ${c}\nthen :; fi`,
  (c) => `if false; then :; elif true; then ${c}\nelse :; fi`,
  (c) => `for i in 1 2; do ${c}\ndone`,
  (c) => `for i in $( ${c}\n); do :; done`,
  (c) => `for ((n=0; n<1; n++)); do ${c}\ndone`,
  (c) => `while true; do ${c}\nbreak; done`,
  (c) => `until { ${c}\ntrue; }; do :; done`,
  (c) => `case a in b) ;; a) ${c}\n;; esac`,
  (c) => `case $( ${c}\n) in *) ;; esac`,
  (c) => `case a in $( ${c}\n)) ;; esac`,
  (c) => `f${c.length}() { ${c}\n}; f${c.length}`,
  (c) => `eval ${quoted(c)}`,
  (c) => `bash -c ${quoted(c)}`,
  (c) => `bash <<'END${c.length}'\n${c}\nEND${c.length}\ntrue`,
  (c) => `env LANG=C timeout 5 nice bash -ec ${quoted(c)}`,
  (c) => `command bash -c ${quoted(c)}`,
  (c) => `find . -maxdepth 0 -exec bash -c ${quoted(c)} \\;`,
  (c) => `echo a | xargs bash -c ${quoted(c)}`,
  (c) => `code=${quoted(c)}; bash -c "$code"`,
];

export const nestings = fc
  .array(fc.nat(constructs.length - 1), { minLength: 1, maxLength: 3 })
  .map((indexes) => (command) => indexes.reduce((inner, index) => constructs[index](inner), command));
