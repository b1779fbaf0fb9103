[(block) (items) (members) (fields) (variants) (cases) (options) (list) (map)] @fold
