s=open(0).read()
w=s.find('\n')
s+=w*'.'
for c in s*2:s=s[1:]+(s+'C*c')[~'C.c'.find(s[0]+(s[~w::w]+s[1:w+2:w]).strip('.*\n'))]
print(s[:~w])