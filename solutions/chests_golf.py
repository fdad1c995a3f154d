s=open(0).read()
w=s.find('\n')
s+=w*'.'
for c in s*2:s=s[1:]+(s+'cC**')[~'c.cCC'.find((s[~w::w]+s[:2]+s[w+1]).strip('.*\n')+c)]
print(s[:~w])