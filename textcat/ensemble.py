def default_members(f):
    pass
