s=open(0).read()
w=~s.find('\n')
s+=~w*'.'
for c in s*2:s=s[1:]+c.replace(*'.C*c'[(s[w::~w]+s[:2]+s[-w]).strip('.*\n')>'C'::2])
print(s[:w].upper())