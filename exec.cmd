@rem npm start says "exec" so that signals reach Playhall and not a shell. Windows has no such word, and finds this.
@%*
