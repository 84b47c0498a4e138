class Crate {
    int slots;

public:
    void resize(int sltos) {
        this->slots = slots; // expect: sltos
    }

    void reset(int slots) {
        this->slots = slots;
    }
};
